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

# Sets STRICT_FLAGS.
AC_DEFUN([RILL_REQUIRE_STRICT_ARITHMETIC], [
AC_MSG_CHECKING([for the flags that make arithmetic strict])
rill_command="$srcdir/scripts/strict-flags $CC $CPPFLAGS $CFLAGS $LDFLAGS"
AS_IF([STRICT_FLAGS=`eval "$rill_command" 2>&AS_MESSAGE_LOG_FD`],
    [AC_MSG_RESULT([$STRICT_FLAGS])],
    [AC_MSG_RESULT([none])
     AC_MSG_ERROR([$STRICT_FLAGS])])
AC_SUBST([STRICT_FLAGS])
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
     AC_MSG_ERROR([rill needs OpenMP 4.5 or later: use gcc, or clang 11 or later with libomp])])
CFLAGS=$rill_saved_CFLAGS
])

# Sets PRAGMA_CFLAGS. Old versions of clang pass over this pragma, and would warn at each use.
AC_DEFUN([RILL_CHECK_UNROLL_PRAGMA], [
rill_saved_CFLAGS=$CFLAGS
CFLAGS="$CFLAGS -Werror=unknown-pragmas"
AC_COMPILE_IFELSE([AC_LANG_PROGRAM([], [[_Pragma("GCC unroll 2") for (int i = 0; i < 2; i++) {}]])],
    [], [AC_SUBST([PRAGMA_CFLAGS], [-Wno-unknown-pragmas])])
CFLAGS=$rill_saved_CFLAGS
])

# Sets HWLOC_CFLAGS and HWLOC_LIBS.
AC_DEFUN([RILL_REQUIRE_HWLOC], [
AC_ARG_WITH([hwloc],
    [AS_HELP_STRING([--with-hwloc=DIR], [use the hwloc under DIR instead of asking pkg-config])],
    [], [with_hwloc=yes])
AS_IF([test "$with_hwloc" = no], [AC_MSG_ERROR([rill cannot be built without hwloc])])
RILL_LOCATE([HWLOC], [hwloc], [hwloc.h], [$with_hwloc], [hwloc])
RILL_USE([HWLOC], [hwloc 2.5], [#include <hwloc.h>
    #if HWLOC_API_VERSION < 0x20500
    #error too old
    #endif], [return !hwloc_get_api_version();])
AS_IF([test "$rill_found" = no],
    [AC_MSG_ERROR([rill needs hwloc 2.5 or later: install it, or give --with-hwloc=DIR])])
])
