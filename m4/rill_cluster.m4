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

# RILL_FORMAT_FLAGS(OPTION, VARIABLE, HELP): declares --with-OPTION[=DIR], and sets VARIABLE_CFLAGS
# and VARIABLE_LIBS for the library of that name.
AC_DEFUN([RILL_FORMAT_FLAGS], [
AC_ARG_WITH([$1], [AS_HELP_STRING([--with-$1@<:@=DIR@:>@], [$3])])
AS_CASE([$with_$1],
    [no], [],
    [yes | ''], [PKG_CHECK_MODULES([$2], [$1], [], [$2_LIBS=-l$1])],
    [$2_CFLAGS="-I$with_$1/include" $2_LIBS="-L$with_$1/lib -L$with_$1/lib64 -l$1"])
])

# librill-hdf5 inflates chunks itself, so it needs libdeflate too.
AC_DEFUN([RILL_FIND_HDF5], [
RILL_FORMAT_FLAGS([hdf5], [HDF5], [build librill-hdf5, which also needs libdeflate (if found)])
AS_IF([test "$with_hdf5" != no],
    [PKG_CHECK_MODULES([DEFLATE], [libdeflate], [], [DEFLATE_LIBS=-ldeflate])
     rill_saved_CPPFLAGS=$CPPFLAGS
     CPPFLAGS="$DEFLATE_CFLAGS $CPPFLAGS"
     RILL_TRY_LIBRARY([libdeflate], [$DEFLATE_LIBS], [#include <libdeflate.h>],
         [return !libdeflate_alloc_decompressor();], [],
         [AS_IF([test -n "$with_hdf5"],
              [AC_MSG_ERROR([--with-hdf5 was given, but libdeflate is missing])])
          with_hdf5=no])
     CPPFLAGS=$rill_saved_CPPFLAGS])
RILL_TRY_OPTION([hdf5], [HDF5], [HDF5], [#include <hdf5.h>], [return H5open();])
AS_IF([test "$have_hdf5" = no], [DEFLATE_CFLAGS= DEFLATE_LIBS=])
])

AC_DEFUN([RILL_FIND_NETCDF], [
RILL_FORMAT_FLAGS([netcdf], [NETCDF], [build librill-netcdf (if found)])
RILL_TRY_OPTION([netcdf], [NETCDF], [netCDF], [#include <netcdf.h>], [return !nc_inq_libvers();])
])
