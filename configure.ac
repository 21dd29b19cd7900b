AC_PREREQ([2.69])
AC_INIT([rill], [0.1.0])
AC_CONFIG_SRCDIR([include/rill.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
LT_INIT
AC_OPENMP
PKG_CHECK_MODULES([HWLOC], [hwloc >= 2.0])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
