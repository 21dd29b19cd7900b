# One line a topic. See bench.h.
bench_topics = \
    %D%/arrays.c \
    %D%/calls.c \
    %D%/distinct.c %D%/distinct.h \
    %D%/ep.c %D%/ep.h \
    %D%/gather.c %D%/gather.h \
    %D%/group.c %D%/group.h \
    %D%/growth.c \
    %D%/histogram.c %D%/histogram.h \
    %D%/order.c %D%/order.h \
    %D%/relay.c \
    %D%/scan.c %D%/scan.h \
    %D%/scheduler.c \
    %D%/search.c %D%/search.h \
    %D%/solver.c \
    %D%/sort.c %D%/sort.h \
    %D%/sum.c %D%/sum.h \
    %D%/sum_types.c \
    %D%/threads.c \
    %D%/tool.c \
    %D%/traffic.c %D%/traffic.h

bench_tbb = %D%/peers/parallel_stl.cpp %D%/peers/tbb.cpp %D%/peers/tbb_distinct.cpp \
    %D%/peers/tbb_group.cpp %D%/peers/tbb_sort.cpp
bench_tables = %D%/peers/hash_tables.cpp
bench_highway = %D%/peers/vqsort.cpp
bench_java = %D%/peers/java/Data.java %D%/peers/java/Server.java %D%/peers/java/Workload.java \
    %D%/peers/java/Workloads.java
EXTRA_DIST += $(bench_tables) $(bench_tbb) $(bench_highway) $(bench_java) %D%/harness/.clang-tidy \
    %D%/compile.sh %D%/files.py %D%/publish.py

# One conditional a peer. See m4/rill_optional.m4.
bench_peers = $(bench_tables)
bench_classes =
bench_defines =
if HAVE_TBB
bench_peers += $(bench_tbb)
bench_defines += -DHAVE_TBB
endif
if HAVE_HIGHWAY
bench_peers += $(bench_highway)
bench_defines += -DHAVE_HIGHWAY
endif
if HAVE_JAVA
bench_classes += %D%/classes/Server.class
bench_defines += -DHAVE_JAVA -DJAVA_PROGRAM='"$(JAVA)"' \
    -DJAVA_CLASSES='"$(abs_builddir)/%D%/classes"'
endif

EXTRA_PROGRAMS += %D%/bench
benchmarks_bench_SOURCES = \
    %D%/bench.h \
    %D%/harness/child.c \
    %D%/harness/java.c %D%/harness/java.h \
    %D%/harness/main.c \
    %D%/harness/report.c %D%/harness/report.h \
    %D%/harness/shim.cpp %D%/harness/shim.h \
    %D%/harness/support.c \
    %D%/harness/trial.c %D%/harness/trial.h \
    $(bench_topics)
benchmarks_bench_CPPFLAGS = $(AM_CPPFLAGS) -DBENCH_RILL $(bench_defines)
benchmarks_bench_LDADD = $(bench_baselines) libcore.la $(BENCHMARK_LIBS) $(TBB_LIBS) $(HIGHWAY_LIBS) -lm
benchmarks_bench_DEPENDENCIES = $(bench_baselines) $(bench_classes) libcore.la

# The baselines have rules of their own, because their flags must not depend on the user's CFLAGS.
bench_sources = $(filter %.c,$(bench_topics))
bench_headers = $(addprefix $(srcdir)/,%D%/bench.h $(filter %.h,$(bench_topics)))
bench_baselines = $(bench_sources:.c=.plain.o) $(bench_sources:.c=.tuned.o) \
    $(bench_peers:.cpp=.peer.o)
bench_flags = $(AM_CPPFLAGS) $(CPPFLAGS) -Wall -Wextra $(OPENMP_CFLAGS)
bench_tuning = -O3 -march=native -ffp-contract=fast -fno-trapping-math -funroll-loops
if X86_64
bench_tuning += -mprefer-vector-width=512
bench_baselines += %D%/solver.avx2.o %D%/sum.avx2.o
endif
CLEANFILES += %D%/bench $(bench_baselines) %D%/classes/*.class

%.plain.o: %.c $(bench_headers) Makefile
	$(AM_V_CC)$(MKDIR_P) $(@D) && $(CC) $(bench_flags) -DBENCH_PLAIN -O2 -c -o $@ $<
%.tuned.o: %.c $(bench_headers) Makefile
	$(AM_V_CC)$(MKDIR_P) $(@D) && $(CC) $(bench_flags) -DBENCH_TUNED $(bench_tuning) -c -o $@ $<
%.avx2.o: %.c $(bench_headers) Makefile
	$(AM_V_CC)$(MKDIR_P) $(@D) && $(CC) $(bench_flags) -DBENCH_AVX2 $(bench_tuning) -mno-avx512f -c -o $@ $<
%.peer.o: %.cpp $(bench_headers) Makefile
	$(AM_V_CXX)$(MKDIR_P) $(@D) && $(CXX) -std=c++17 $(bench_flags) $(bench_tuning) -c -o $@ $<
%D%/classes/Server.class: $(bench_java)
	$(AM_V_GEN)$(JAVAC) --release 17 -Xlint:all -d $(@D) $^

EXTRA_PROGRAMS += %D%/model
CLEANFILES += %D%/model
benchmarks_model_SOURCES = %D%/model.c %D%/median.h %D%/harness/support.c
benchmarks_model_LDADD = libcore.la

.PHONY: bench bench-check bench-compile bench-files bench-model bench-page bench-programs bench-record
bench-programs: bench-needs
	@$(MAKE) $(AM_MAKEFLAGS) --no-print-directory $(bin_PROGRAMS) %D%/bench
bench: bench-programs
	@RILL_TOOL=./rill %D%/bench '$(value BENCH)'
bench-check: bench-programs
	@RILL_TOOL=./rill %D%/bench --check '$(value BENCH)'
bench-model: %D%/model
	@OMP_WAIT_POLICY=passive RILL_PROFILE=1 %D%/model '$(value BENCH)'
bench-files: rill
	@$(call need,bench-files,$(if $(filter yes,$(have_netcdf)),,libnetcdf))
	@$(NETCDF_PYTHON) $(srcdir)/%D%/files.py ./rill '$(value BENCH)'
bench-compile:
	@$(srcdir)/%D%/compile.sh

# bench-record writes a run into docs/results.md: by default, of the leading cases alone.
bench_publish = $(srcdir)/%D%/publish.py
bench_recorded = $(or $(value BENCH),$(shell $(bench_publish) cases))
CLEANFILES += %D%/cases.txt %D%/ranks.txt
bench-record: bench-programs
	@$(MAKE) $(AM_MAKEFLAGS) --no-print-directory bench-mpi >%D%/ranks.txt
	@RILL_TOOL=./rill %D%/bench '$(bench_recorded)' >%D%/cases.txt
	@$(bench_publish) record '$(bench_recorded)' %D%/cases.txt %D%/ranks.txt
	@$(bench_publish) page
bench-page:
	@$(bench_publish) page

include benchmarks/mpi/Makefile.inc
