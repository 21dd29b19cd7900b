ACLOCAL_AMFLAGS = -I m4

own_cppflags = -D_GNU_SOURCE -I$(srcdir)/include -I$(srcdir)/src -I$(srcdir)
AM_CPPFLAGS = $(own_cppflags) $(HWLOC_CFLAGS)
# hwloc's folder comes last, since it may hold other builds of these.
formats_cppflags = $(own_cppflags) $(HDF5_CFLAGS) $(NETCDF_CFLAGS) $(DEFLATE_CFLAGS) $(HWLOC_CFLAGS)
AM_CFLAGS = -std=c11 -Wall -Wextra $(PRAGMA_CFLAGS) -fvisibility=hidden -pthread $(OPENMP_CFLAGS)
AM_CXXFLAGS = -std=c++17 -Wall -Wextra -ffp-contract=off -pthread $(OPENMP_CFLAGS)

# $(call without_libtool,LIBS): those flags for the compiler itself, which does not know -RFOLDER.
comma = ,
without_libtool = $(patsubst -R%,-Wl$(comma)-rpath$(comma)%,$(1))

# The tests link the core directly, which lets them reach its hidden functions.
noinst_LTLIBRARIES = libcore.la
libcore_la_SOURCES =
libcore_la_LIBADD = $(HWLOC_LIBS) -lm

# libtool's CURRENT:REVISION:AGE. Between two releases, a library that gains calls adds 1 to CURRENT
# and to AGE and zeroes REVISION. Any other adds 1 to REVISION. `make check-release` checks the former.
librill_version = 1:0:1
librill_mpi_version = 1:0:1
librill_hdf5_version = 1:0:1
librill_netcdf_version = 0:0:0
library_flags = -no-undefined -export-symbols-regex '^rill_'

lib_LTLIBRARIES = librill.la
librill_la_SOURCES =
librill_la_LIBADD = libcore.la
librill_la_LDFLAGS = -version-info $(librill_version) $(library_flags)

bin_PROGRAMS =
check_PROGRAMS =
check_LTLIBRARIES =
TESTS =
noinst_PROGRAMS =
EXTRA_PROGRAMS =
CLEANFILES =
EXTRA_DIST = .clang-format .clang-tidy README.md docs quickstart scripts

include include/Makefile.inc
include numa/Makefile.inc
include src/base/Makefile.inc
include src/kernels/Makefile.inc
include src/meter/Makefile.inc
include src/saved/Makefile.inc
include src/pipeline/Makefile.inc
include src/containers/Makefile.inc
include src/exec/Makefile.inc
include src/sources/Makefile.inc
include src/ops/Makefile.inc
include src/terminals/Makefile.inc
include src/collectors/Makefile.inc
include src/io/Makefile.inc
include src/io/hdf5/Makefile.inc
include src/io/netcdf/Makefile.inc
include src/fortran/Makefile.inc
include src/mpi/Makefile.inc
include src/cli/Makefile.inc
include src/cli/reduce/Makefile.inc
include src/cli/diff/Makefile.inc
include src/tool/Makefile.inc
include src/study/Makefile.inc
include src/study/scale/Makefile.inc
include src/study/plot/Makefile.inc
include packaging/Makefile.inc
include packaging/reference/Makefile.inc
include tests/support/Makefile.inc
include tests/engine/Makefile.inc
include tests/gather/Makefile.inc
include tests/sources/Makefile.inc
include tests/numa/Makefile.inc
include tests/distinct/Makefile.inc
include tests/groups/Makefile.inc
include tests/numeric/Makefile.inc
include tests/binned/Makefile.inc
include tests/arrays/Makefile.inc
include tests/sort/Makefile.inc
include tests/order/Makefile.inc
include tests/views/Makefile.inc
include tests/io/Makefile.inc
include tests/hdf5/Makefile.inc
include tests/netcdf/Makefile.inc
include tests/partial/Makefile.inc
include tests/tool/Makefile.inc
include tests/reduce/Makefile.inc
include tests/scale/Makefile.inc
include tests/mpi/Makefile.inc
include tests/slurm/Makefile.inc
include tests/fortran/Makefile.inc
include tests/macros/Makefile.inc
include tests/property/Makefile.inc
include tests/java/Makefile.inc
include tests/profile/Makefile.inc
include tests/faults/Makefile.inc
include tests/hosts/Makefile.inc
include tests/guest/Makefile.inc
include tests/fuzz/Makefile.inc
include tests/cross/Makefile.inc
include tests/install/Makefile.inc
include tests/release/Makefile.inc
include tests/arguments/Makefile.inc
include tests/docs/Makefile.inc
include examples/Makefile.inc
include benchmarks/Makefile.inc
include benchmarks/fortran/Makefile.inc

distclean-local:
	rm -rf with-asan with-clang with-tsan check.log guest fuzz aarch64 with-coverage \
	    with-shared with-mpich with-compiler with-prefix releases

-include $(srcdir)/scripts/rules.mk
