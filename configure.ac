AC_PREREQ([2.69])
AC_INIT([rill], [0.2.0])
AC_CONFIG_SRCDIR([include/rill.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
dnl The rules need GNU make, hence -Wno-portability.
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])
m4_pattern_forbid([^PKG_PROG_PKG_CONFIG$], [pkg-config's macros are needed to generate configure])

AC_CANONICAL_HOST
AC_PROG_CC
RILL_REQUIRE_STRICT_ARITHMETIC
dnl Both languages must use one OpenMP runtime, so clang prefers its own C++ compiler.
AC_CHECK_DECL([__clang__], [rill_cxx_first=clang++], [rill_cxx_first=g++])
AC_PROG_CXX([$rill_cxx_first c++ g++ clang++])
AM_PROG_AR
LT_INIT
AC_SUBST([enable_shared])
AC_SUBST([enable_static])
PKG_PROG_PKG_CONFIG

RILL_REQUIRE_TARGET
RILL_REQUIRE_OPENMP
RILL_REQUIRE_HWLOC
RILL_CHECK_UNROLL_PRAGMA

RILL_FIND_MPI
RILL_FIND_HDF5
RILL_FIND_NETCDF

RILL_FIND_CXX17
RILL_FIND_TEST_LIBRARIES
RILL_FIND_BENCHMARK_LIBRARIES

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AC_MSG_NOTICE([MPI: $have_mpi, HDF5: $have_hdf5, netCDF: $have_netcdf])
AS_IF([test -n "$MISSING_FOR_CHECK"], [AC_MSG_NOTICE([make check would need:$MISSING_FOR_CHECK])])
AS_IF([test -n "$MISSING_FOR_BENCH"], [AC_MSG_NOTICE([make bench would need:$MISSING_FOR_BENCH])])
