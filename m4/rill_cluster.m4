# The optional libraries. Each is built if what it needs is found, and --with makes that required.

# RILL_OPTION(OPTION, VARIABLE, NAME, SEARCH): SEARCH sets rill_found, and perhaps rill_cause. This
# sets have_OPTION and the conditional HAVE_VARIABLE.
AC_DEFUN([RILL_OPTION], [
rill_found=no rill_cause=
AS_IF([test "$with_$1" != no],
    [$4
     AS_IF([test "$rill_found" = yes], [],
         [test -n "$with_$1"], [AC_MSG_ERROR([--with-$1 was given, but ${rill_cause:-$3 is missing}])],
         [test -n "$rill_cause"], [AC_MSG_NOTICE([leaving out $3: $rill_cause])])])
AS_IF([test "$rill_found" = no], [$2_CFLAGS= $2_LIBS= $2_ARCHIVES=])
# As system folders, so that warnings and linters pass over their headers.
AC_SUBST([$2_INCLUDES], [`echo " $$2_CFLAGS" | sed 's/ -I/ -isystem /g'`])
AC_SUBST([have_$1], [$rill_found])
AM_CONDITIONAL([HAVE_$2], [test "$rill_found" = yes])
])

# Sets rill_mpi_cflags and rill_mpi_libs even under --without-mpi, for a parallel HDF5 or netCDF.
AC_DEFUN([RILL_FIND_MPI], [
AC_ARG_WITH([mpi], [AS_HELP_STRING([--with-mpi], [build librill-mpi and rill-mpi (if found)])])
AC_ARG_VAR([MPICC], [MPI's C compiler wrapper, which is asked for its flags])
AC_ARG_VAR([MPI_CFLAGS], [compiler flags for MPI, in place of the wrapper's])
AC_ARG_VAR([MPI_LIBS], [linker flags for MPI, in place of the wrapper's])
AS_IF([test -z "$MPI_CFLAGS$MPI_LIBS"],
    [for rill_word in `${MPICC:-mpicc} -show 2>/dev/null`; do
         AS_CASE([$rill_word],
             [-I* | -D*], [MPI_CFLAGS="$MPI_CFLAGS $rill_word"],
             [-L* | -l* | -Wl,*], [MPI_LIBS="$MPI_LIBS $rill_word"])
     done])
rill_mpi_cflags=$MPI_CFLAGS rill_mpi_libs=$MPI_LIBS rill_private=
RILL_OPTION([mpi], [MPI], [MPI], [RILL_USE([MPI], [MPI], [#include <mpi.h>], [return MPI_Finalize();])])
])

# RILL_USE_FORMAT(VARIABLE, NAME, PROLOGUE, BODY): RILL_USE, for a library that may be built on MPI.
AC_DEFUN([RILL_USE_FORMAT], [
RILL_USE([$1], [$2], [$3], [$4], [$rill_mpi_cflags], [$rill_mpi_libs])
AS_IF([test "$rill_found" = no], [
    rill_saved_CPPFLAGS=$CPPFLAGS
    CPPFLAGS="$$1_CFLAGS $CPPFLAGS"
    AC_PREPROC_IFELSE([], [], [grep 'mpi\.h' conftest.err >/dev/null &&
        rill_cause="$2 is a parallel build and mpi.h is missing: set MPICC to its MPI's wrapper"])
    CPPFLAGS=$rill_saved_CPPFLAGS])
RILL_REFUSE_TWO([$1], [$rill_mpi_libs], [libmpi(ch)?], [$2 was built with another MPI than MPICC's])
])

# librill-hdf5 inflates chunks itself, so it needs libdeflate too.
AC_DEFUN([RILL_FIND_HDF5], [
AC_ARG_WITH([hdf5], [AS_HELP_STRING([--with-hdf5@<:@=DIR@:>@],
    [build librill-hdf5, which also needs libdeflate (if found)])])
RILL_OPTION([hdf5], [HDF5], [HDF5], [
    RILL_LOCATE([DEFLATE], [deflate], [libdeflate.h], [], [libdeflate])
    RILL_USE([DEFLATE], [libdeflate], [#include <libdeflate.h>],
        [return !libdeflate_alloc_decompressor();])
    AS_IF([test "$rill_found" = no], [rill_cause='libdeflate is missing'], [
        RILL_LOCATE([HDF5], [hdf5], [hdf5.h], [$with_hdf5], [hdf5 hdf5-openmpi hdf5-mpich])
        # Few builds of HDF5 tell pkg-config what their archive needs.
        for rill_dir in `rill_words -L $HDF5_LIBS`; do
            test -f "$rill_dir/libhdf5.settings" || continue
            rill_private="$rill_private `sed -n 's/^ *Extra libraries://p' "$rill_dir/libhdf5.settings" | tr ';' ' '`"
        done
        RILL_USE_FORMAT([HDF5], [HDF5], [#include <hdf5.h>], [return H5open();])])])
AS_IF([test "$have_hdf5" = no], [DEFLATE_CFLAGS= DEFLATE_LIBS= DEFLATE_ARCHIVES=])
])

AC_DEFUN([RILL_FIND_NETCDF], [
AC_ARG_WITH([netcdf],
    [AS_HELP_STRING([--with-netcdf@<:@=DIR@:>@], [build librill-netcdf (if found)])])
AS_CASE([$HDF5_LIBS], [*" -lmpi"*], [rill_packages='netcdf-mpi netcdf'], [rill_packages='netcdf netcdf-mpi'])
RILL_OPTION([netcdf], [NETCDF], [netCDF], [
    RILL_LOCATE([NETCDF], [netcdf], [netcdf.h], [$with_netcdf], [$rill_packages])
    RILL_USE_FORMAT([NETCDF], [netCDF], [#include <netcdf.h>], [return !nc_inq_libvers();])
    RILL_REFUSE_TWO([NETCDF], [$HDF5_LIBS], [libhdf5(_serial|_openmpi|_mpich)?],
        [netCDF was built with another HDF5 than rill's])])
])
