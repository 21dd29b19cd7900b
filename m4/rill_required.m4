# What the library cannot do without. Each macro stops configure with the cause.

# Sets the conditional X86_64 from the compiler's target.
AC_DEFUN([RILL_REQUIRE_TARGET], [
AC_MSG_CHECKING([for a 64-bit target with __int128])
AC_COMPILE_IFELSE(
    [AC_LANG_SOURCE([[__extension__ typedef unsigned __int128 wide;
                      char fits[sizeof(wide) == 16 && sizeof(long) == 8 ? 1 : -1];]])],
    [AC_MSG_RESULT([yes])],
    [AC_MSG_RESULT([no])
     AC_MSG_ERROR([rill needs a 64-bit target and a compiler with __int128])])
AC_CHECK_DECL([__x86_64__], [rill_x86_64=yes], [rill_x86_64=no])
AM_CONDITIONAL([X86_64], [test "$rill_x86_64" = yes])
])

# Sets OPENMP_CFLAGS.
AC_DEFUN([RILL_REQUIRE_OPENMP], [
AC_OPENMP
rill_saved_CFLAGS=$CFLAGS
CFLAGS="$CFLAGS $OPENMP_CFLAGS"
AC_MSG_CHECKING([for OpenMP 4.5])
AC_LINK_IFELSE(
    [AC_LANG_PROGRAM([[#include <omp.h>
                       #if _OPENMP < 201511
                       #error too old
                       #endif]], [[return omp_get_num_places();]])],
    [AC_MSG_RESULT([yes])],
    [AC_MSG_RESULT([no])
     AC_MSG_ERROR([rill needs OpenMP 4.5 or later: use gcc, or clang with libomp])])
CFLAGS=$rill_saved_CFLAGS
])

# Sets HWLOC_CFLAGS and HWLOC_LIBS.
AC_DEFUN([RILL_REQUIRE_HWLOC], [
AC_ARG_WITH([hwloc],
    [AS_HELP_STRING([--with-hwloc=DIR], [use the hwloc under DIR instead of asking pkg-config])],
    [], [with_hwloc=yes])
AS_CASE([$with_hwloc],
    [no], [AC_MSG_ERROR([rill cannot be built without hwloc])],
    [yes], [PKG_CHECK_MODULES([HWLOC], [hwloc >= 2.5], [], [HWLOC_LIBS=-lhwloc])],
    [AS_IF([test ! -f "$with_hwloc/include/hwloc.h"],
           [AC_MSG_ERROR([--with-hwloc: there is no $with_hwloc/include/hwloc.h])])
     HWLOC_CFLAGS="-I$with_hwloc/include"
     HWLOC_LIBS="-L$with_hwloc/lib -L$with_hwloc/lib64 -lhwloc"])
rill_saved_CPPFLAGS=$CPPFLAGS
rill_saved_LIBS=$LIBS
CPPFLAGS="$HWLOC_CFLAGS $CPPFLAGS"
LIBS="$HWLOC_LIBS $LIBS"
AC_MSG_CHECKING([whether hwloc 2 links])
AC_LINK_IFELSE(
    [AC_LANG_PROGRAM([[#include <hwloc.h>
                       #if HWLOC_API_VERSION < 0x20500
                       #error too old
                       #endif]], [[return !hwloc_get_api_version();]])],
    [AC_MSG_RESULT([yes])],
    [AC_MSG_RESULT([no])
     AC_MSG_ERROR([rill needs hwloc 2.5 or later: install it, or give --with-hwloc=DIR])])
CPPFLAGS=$rill_saved_CPPFLAGS
LIBS=$rill_saved_LIBS
])
