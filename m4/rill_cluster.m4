# The optional libraries. Each is built if what it needs is found, and --with makes that required.

# RILL_TRY_OPTION(OPTION, VARIABLE, NAME, PROLOGUE, BODY): links with VARIABLE_CFLAGS and
# VARIABLE_LIBS, and sets have_OPTION and the conditional HAVE_VARIABLE.
AC_DEFUN([RILL_TRY_OPTION], [
rill_found=no
AS_IF([test "$with_$1" != no],
    [rill_saved_CPPFLAGS=$CPPFLAGS
     CPPFLAGS="$$2_CFLAGS $CPPFLAGS"
     RILL_TRY_LIBRARY([$3], [$$2_LIBS], [$4], [$5], [],
         [AS_IF([test -n "$with_$1"], [AC_MSG_ERROR([--with-$1 was given, but $3 is missing])])])
     CPPFLAGS=$rill_saved_CPPFLAGS])
AS_IF([test "$rill_found" = no], [$2_CFLAGS= $2_LIBS=])
# As system folders, so that warnings and linters pass over their headers.
AC_SUBST([$2_INCLUDES], [`echo " $$2_CFLAGS" | sed 's/ -I/ -isystem /g'`])
AC_SUBST([have_$1], [$rill_found])
AM_CONDITIONAL([HAVE_$2], [test "$rill_found" = yes])
])

AC_DEFUN([RILL_FIND_MPI], [
AC_ARG_WITH([mpi], [AS_HELP_STRING([--with-mpi], [build librill-mpi and rill-mpi (if found)])])
AC_ARG_VAR([MPICC], [MPI's C compiler wrapper, which is asked for its flags])
AC_ARG_VAR([MPI_CFLAGS], [compiler flags for MPI, in place of the wrapper's])
AC_ARG_VAR([MPI_LIBS], [linker flags for MPI, in place of the wrapper's])
AS_IF([test "$with_mpi" != no && test -z "$MPI_CFLAGS$MPI_LIBS"],
    [for rill_word in `${MPICC:-mpicc} -show 2>/dev/null`; do
         AS_CASE([$rill_word],
             [-I* | -D*], [MPI_CFLAGS="$MPI_CFLAGS $rill_word"],
             [-L* | -l* | -Wl,*], [MPI_LIBS="$MPI_LIBS $rill_word"])
     done])
RILL_TRY_OPTION([mpi], [MPI], [MPI], [#include <mpi.h>], [return MPI_Finalize();])
])

AC_DEFUN([RILL_FIND_HDF5], [
AC_ARG_WITH([hdf5],
    [AS_HELP_STRING([--with-hdf5@<:@=DIR@:>@], [build librill-hdf5, for HDF5 and netCDF-4 (if found)])])
AS_CASE([$with_hdf5],
    [no], [],
    [yes | ''], [PKG_CHECK_MODULES([HDF5], [hdf5], [], [HDF5_LIBS=-lhdf5])],
    [HDF5_CFLAGS="-I$with_hdf5/include" HDF5_LIBS="-L$with_hdf5/lib -L$with_hdf5/lib64 -lhdf5"])
RILL_TRY_OPTION([hdf5], [HDF5], [HDF5], [#include <hdf5.h>], [return H5open();])
])
