# Rules in GNU make's own syntax, which Automake cannot parse.

# The flags for strict arithmetic come after all of the user's. If make is given other settings than
# configure was, they are found and proved again.
compiler_settings = CC CPPFLAGS CFLAGS LDFLAGS
ifneq ($(filter-out file,$(foreach name,$(compiler_settings),$(origin $(name)))),)
STRICT_FLAGS := $(shell $(srcdir)/scripts/strict-flags $(foreach name,$(compiler_settings),$($(name))))
ifeq ($(filter -%,$(firstword $(STRICT_FLAGS))),)
$(error $(STRICT_FLAGS))
endif
endif
override CFLAGS += $(STRICT_FLAGS)
# Linking with fast-math would switch on flush-to-zero in every program that loads a library. LIBS
# follows LDFLAGS, and -Wc keeps libtool from dropping a flag.
$(lib_LTLIBRARIES) $(bin_PROGRAMS): private override LIBS += $(STRICT_FLAGS:%=-Wc,%)
# This test stands for a user's program.
$(tests_hosts_fast_math_OBJECTS) tests/hosts/fast_math: private STRICT_FLAGS =

# libtool forgets the run paths of a convenience library such as libcore.la.
override LIBS += $(filter -R%,$(HWLOC_LIBS))

# $(call need,TARGET,MISSING) fails, naming what is missing, unless that is nothing.
need = $(if $(strip $(2)),echo 'make $(1) needs: $(strip $(2)). Install that and rerun configure.' >&2; exit 1,:)

.PHONY: check-needs bench-needs
check-am: check-needs
check-needs:
	@$(call need,check,$(MISSING_FOR_CHECK))
bench-needs:
	@$(call need,bench,$(MISSING_FOR_BENCH))

.PHONY: lint typecheck
lint typecheck:
	CPPFLAGS='$(HWLOC_CFLAGS) $(MPI_INCLUDES) $(HDF5_INCLUDES) $(DEFLATE_CFLAGS) $(NETCDF_INCLUDES) $(CPPFLAGS)' \
	    $(srcdir)/scripts/$@

.PHONY: list-test-logs list-test-programs
list-test-programs:
	@echo $(check_PROGRAMS)
list-test-logs:
	@echo $(TEST_LOGS)

# Leaves out the scripts, which try the tool, the compilers and the installation.
ifdef ONLY_PROGRAMS
TESTS := $(filter $(check_PROGRAMS),$(TESTS))
endif
# Leaves out the tests that match these patterns.
TESTS := $(filter-out $(EXCEPT_TESTS),$(TESTS))

.PHONY: check-sanitizers check-threads
check-sanitizers:
	$(srcdir)/scripts/check-sanitizers with-asan
check-threads:
	$(srcdir)/scripts/check-threads with-tsan

.PHONY: check-numa
check-numa: tests/guest/proof
	$(srcdir)/tests/guest/boot.sh tests/guest/proof guest $(MACHINES)

.PHONY: check-java
check-java: check-needs tests/java/cases
	@$(call need,check-java,$(if $(shell command -v javac),,a JDK of version 17 or later))
	RILL_JAVA_CASES=tests/java/cases.txt OMP_WAIT_POLICY=passive tests/java/cases
	java $(srcdir)/tests/java/Compare.java tests/java/cases.txt

# Debian's packages of Python are for its own interpreter, which need not be the first on the PATH.
NETCDF_PYTHON = /usr/bin/python3
FERRET_DATA = /usr/share/ferret-vis/data
.PHONY: check-netcdf
check-netcdf: $(if $(filter yes,$(have_netcdf)),tests/netcdf/dump)
	@$(call need,check-netcdf,$(if $(filter yes,$(have_netcdf)),,libnetcdf) \
	    $(if $(shell command -v ncdump),,ncdump) $(if $(wildcard $(FERRET_DATA)),,ferret-datasets) \
	    $(shell $(NETCDF_PYTHON) -c 'import netCDF4' 2>/dev/null || echo python3-netcdf4))
	$(NETCDF_PYTHON) $(srcdir)/tests/netcdf/compare.py tests/netcdf/dump \
	    netcdf$(if $(filter yes,$(have_hdf5)),+hdf5) $(FERRET_DATA) $${RILL_TEST_DATA:+"$$RILL_TEST_DATA"}

.PHONY: check-reduce
check-reduce: rill
	@$(call need,check-reduce,$(if $(filter yesyes,$(have_netcdf)$(have_hdf5)),,libnetcdf with libhdf5) \
	    $(if $(shell command -v cdo),,cdo) $(if $(wildcard $(FERRET_DATA)),,ferret-datasets) \
	    $(shell $(NETCDF_PYTHON) -c 'import netCDF4, xarray' 2>/dev/null || echo python3-netcdf4 python3-xarray))
	OMP_WAIT_POLICY=passive $(NETCDF_PYTHON) $(srcdir)/tests/reduce/peers.py rill $(FERRET_DATA)

.PHONY: check-aarch64
check-aarch64: tests/cross/results
	$(srcdir)/tests/cross/compare.sh tests/cross/results aarch64

.PHONY: coverage
coverage:
	$(srcdir)/scripts/coverage with-coverage

# FUZZ_SECONDS=600 runs each target for that long, instead of a fixed sequence of inputs.
FUZZ_CC = clang
fuzz_runs_hdf5 = 30000
fuzz_runs_netcdf = 10000
fuzz_runs_npy = 30000
fuzz_runs_part = 10000
fuzz_runs_slice = 100000
fuzz_targets = npy part slice $(if $(filter yes,$(have_netcdf)),netcdf) \
    $(if $(filter yes,$(have_hdf5)),hdf5)
.PHONY: check-fuzz $(fuzz_targets:%=check-fuzz-%)
check-fuzz: $(fuzz_targets:%=check-fuzz-%)
$(fuzz_targets:%=check-fuzz-%): check-fuzz-%: fuzz/%
	@$(srcdir)/tests/fuzz/run.sh $< $(fuzz_runs_$*) $(FUZZ_SECONDS)

# What parses or decodes is instrumented. The rest, which is slow to compile so, is built plainly.
fuzz_sanitizers = -fsanitize=address,undefined -fno-sanitize-recover=all
fuzz_core = $(patsubst %.c,fuzz/%.o,$(filter %.c,$(libcore_la_SOURCES)))
fuzz_plain = $(addprefix fuzz/src/,ops/% sources/% terminals/% kernels/sort/% kernels/avx% \
    kernels/portable.o)
fuzz/%.o: %.c
	@$(MKDIR_P) $(@D)
	$(AM_V_CC)$(FUZZ_CC) $(DEFS) $(AM_CPPFLAGS) $(NETCDF_INCLUDES) $(DEFLATE_CFLAGS) $(CPPFLAGS) \
	    -std=c11 -ffp-contract=off -fopenmp -MMD -MP \
	    $(if $(filter $(fuzz_plain),$@),,-g1 $(fuzz_sanitizers) -fsanitize=fuzzer-no-link) -c -o $@ $<
fuzz/hdf5: $(patsubst %,fuzz/src/io/hdf5/%.o,buffer filters tree)
fuzz/hdf5: fuzz_libs = $(DEFLATE_LIBS)
fuzz/netcdf: $(patsubst %.c,fuzz/%.o,$(filter %.c,$(netcdf_sources)) src/io/netcdf/without_hdf5.c)
fuzz/netcdf: fuzz_libs = $(NETCDF_LIBS)
fuzz/part: fuzz/tests/fuzz/collectors.o
$(fuzz_targets:%=fuzz/%): fuzz/%: fuzz/tests/fuzz/%.o fuzz/tests/fuzz/target.o $(fuzz_core)
	$(AM_V_CCLD)$(FUZZ_CC) $(fuzz_sanitizers) -fsanitize=fuzzer -fopenmp -o $@ $^ \
	    $(call without_libtool,$(fuzz_libs) $(libcore_la_LIBADD))
-include $(wildcard $(fuzz_core:.o=.d) fuzz/src/io/*/*.d fuzz/tests/fuzz/*.d)

.PHONY: check-from-source
check-from-source: dist
	CC='$(CC)' $(srcdir)/tests/install/from_source.sh $(distdir).tar.gz

# COMPILERS lists C compilers, each with its C++ compiler after a colon if that is not the usual one.
.PHONY: check-compilers
check-compilers:
	@$(if $(COMPILERS),:,echo 'skipped other compilers. Set COMPILERS to a list such as gcc-8:g++-8.')
	$(foreach pair,$(COMPILERS),$(srcdir)/scripts/check-with with-compiler \
	    $(join CC= $(if $(findstring :,$(pair)),CXX=),$(subst :, ,$(pair))) &&) :

# PREFIXES lists folders off the loader's path, each with any of hwloc, HDF5 and netCDF.
.PHONY: check-prefixes
check-prefixes:
	@$(if $(PREFIXES),:,echo 'skipped other builds of hwloc, HDF5 and netCDF. Set PREFIXES to their folders.')
	$(foreach folder,$(PREFIXES),$(srcdir)/tests/install/prefix.sh with-prefix $(folder) &&) :

# The benchmark's checks cover its variants' agreement and the tool's peak memory on 1 GiB.
.PHONY: check-full
check-full: check
	$(MAKE) $(AM_MAKEFLAGS) bench-check
	$(MAKE) $(AM_MAKEFLAGS) check-release
	$(MAKE) $(AM_MAKEFLAGS) check-mpich
	$(MAKE) $(AM_MAKEFLAGS) check-slurm
	$(MAKE) $(AM_MAKEFLAGS) check-java
	$(MAKE) $(AM_MAKEFLAGS) check-netcdf
	$(MAKE) $(AM_MAKEFLAGS) check-reduce
	$(MAKE) $(AM_MAKEFLAGS) check-numa
	$(MAKE) $(AM_MAKEFLAGS) check-fuzz
	$(MAKE) $(AM_MAKEFLAGS) check-aarch64
	$(MAKE) $(AM_MAKEFLAGS) lint typecheck
	$(MAKE) $(AM_MAKEFLAGS) check-sanitizers
	$(MAKE) $(AM_MAKEFLAGS) check-threads
	$(MAKE) $(AM_MAKEFLAGS) distcheck
	$(MAKE) $(AM_MAKEFLAGS) check-from-source
	$(srcdir)/scripts/check-with with-clang CC=clang CXX=clang++
	$(MAKE) $(AM_MAKEFLAGS) check-compilers
	$(MAKE) $(AM_MAKEFLAGS) check-prefixes

# Both forms of librill take the core's position-independent objects, so one compilation is enough.
$(libcore_la_OBJECTS): AM_LIBTOOLFLAGS = --tag=disable-static

# The tool's code depends on which optional libraries configure found.
$(rill_OBJECTS) $(rill_mpi_OBJECTS): config.status

# The loops that `rill scale` sets beside rill are optimised whatever the user's flags are.
src/study/scale%loops.o: override CFLAGS += -O3 -fno-trapping-math
