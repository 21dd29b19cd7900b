# One line a topic. See bench.h.
bench_topics = \
    %D%/distinct.c %D%/distinct.h %D%/scan.c \
    %D%/gather.c %D%/gather.h \
    %D%/scheduler.c \
    %D%/search.c %D%/search.h \
    %D%/sum.c %D%/sum.h %D%/sum_types.c \
    %D%/tool.c

# One conditional a peer. See RILL_FIND_PEER.
bench_peers =
bench_defines =
if HAVE_TBB
bench_peers += %D%/peers/parallel_stl.cpp %D%/peers/tbb.cpp
bench_peers += %D%/peers/find.cpp
bench_defines += -DHAVE_TBB
bench_peers += %D%/peers/tbb_distinct.cpp
endif
EXTRA_DIST += %D%/peers/find.cpp
EXTRA_DIST += %D%/peers/parallel_stl.cpp %D%/peers/tbb.cpp %D%/harness/.clang-tidy

bench_topics += %D%/histogram.c %D%/histogram.h
bench_topics += %D%/order.c
bench_topics += %D%/sort.c %D%/sort.h
if HAVE_TBB
bench_peers += %D%/peers/tbb_sort.cpp
endif
if HAVE_HIGHWAY
bench_peers += %D%/peers/vqsort.cpp
bench_defines += -DHAVE_HIGHWAY
endif
EXTRA_DIST += %D%/peers/tbb_sort.cpp %D%/peers/vqsort.cpp

bench_topics += %D%/group.c %D%/group.h
if HAVE_TBB
bench_peers += %D%/peers/tbb_group.cpp
endif
EXTRA_DIST += %D%/peers/tbb_group.cpp
bench_topics += %D%/ep.c %D%/ep.h

EXTRA_DIST += %D%/peers/tbb_distinct.cpp
EXTRA_PROGRAMS += %D%/bench
benchmarks_bench_SOURCES = \
    %D%/bench.h \
    %D%/harness/main.c \
    %D%/harness/report.c %D%/harness/report.h \
    %D%/harness/shim.cpp %D%/harness/shim.h \
    %D%/harness/support.c \
    $(bench_topics)
benchmarks_bench_CPPFLAGS = $(AM_CPPFLAGS) -DBENCH_RILL $(bench_defines)
benchmarks_bench_LDADD = $(bench_baselines) libcore.la $(BENCHMARK_LIBS) $(TBB_LIBS) $(HIGHWAY_LIBS) -lm
benchmarks_bench_DEPENDENCIES = $(bench_baselines) libcore.la

# The baselines have rules of their own, because their flags must not depend on the user's CFLAGS.
bench_sources = $(filter %.c,$(bench_topics))
bench_headers = $(addprefix $(srcdir)/,%D%/bench.h $(filter %.h,$(bench_topics)))
bench_baselines = $(bench_sources:.c=.plain.o) $(bench_sources:.c=.tuned.o) \
    $(bench_peers:.cpp=.peer.o)
bench_flags = $(AM_CPPFLAGS) $(CPPFLAGS) -Wall -Wextra $(OPENMP_CFLAGS)
bench_tuning = -O3 -march=native -ffp-contract=fast -fno-trapping-math -funroll-loops
if X86_64
bench_tuning += -mprefer-vector-width=512
bench_baselines += %D%/sum.avx2.o
endif
CLEANFILES += %D%/bench $(bench_baselines)

%.plain.o: %.c $(bench_headers) Makefile
	$(AM_V_CC)$(MKDIR_P) $(@D) && $(CC) $(bench_flags) -DBENCH_PLAIN -O2 -c -o $@ $<
%.tuned.o: %.c $(bench_headers) Makefile
	$(AM_V_CC)$(MKDIR_P) $(@D) && $(CC) $(bench_flags) -DBENCH_TUNED $(bench_tuning) -c -o $@ $<
%.avx2.o: %.c $(bench_headers) Makefile
	$(AM_V_CC)$(MKDIR_P) $(@D) && $(CC) $(bench_flags) -DBENCH_AVX2 $(bench_tuning) -mno-avx512f -c -o $@ $<
%.peer.o: %.cpp $(bench_headers) Makefile
	$(AM_V_CXX)$(MKDIR_P) $(@D) && $(CXX) -std=c++17 $(bench_flags) $(bench_tuning) -c -o $@ $<

.PHONY: bench bench-check bench-programs
bench-programs: bench-needs
	@$(MAKE) $(AM_MAKEFLAGS) --no-print-directory $(bin_PROGRAMS) %D%/bench
bench: bench-programs
	@RILL_TOOL=./rill %D%/bench '$(value BENCH)'
bench-check: bench-programs
	@RILL_TOOL=./rill %D%/bench --check '$(value BENCH)'
