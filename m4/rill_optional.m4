# What only the tests and the benchmarks need. Whatever is absent goes into MISSING_FOR_CHECK or
# MISSING_FOR_BENCH, which `make check` and `make bench` report.

# RILL_TRY_LIBRARY(NAME, LIBS, PROLOGUE, BODY, IF-FOUND, IF-NOT), in the current language
AC_DEFUN([RILL_TRY_LIBRARY], [
rill_saved_LIBS=$LIBS
LIBS="$2 $LIBS"
AC_MSG_CHECKING([for $1])
AC_LINK_IFELSE([AC_LANG_PROGRAM([[$3]], [[$4]])], [rill_found=yes], [rill_found=no])
AC_MSG_RESULT([$rill_found])
LIBS=$rill_saved_LIBS
AS_IF([test "$rill_found" = yes], [$5], [$6])
])

# RILL_TRY_CXX_LIBRARY: the same in C++17
AC_DEFUN([RILL_TRY_CXX_LIBRARY], [
AC_LANG_PUSH([C++])
rill_saved_CXXFLAGS=$CXXFLAGS
CXXFLAGS="-std=c++17 $CXXFLAGS"
RILL_TRY_LIBRARY($@)
CXXFLAGS=$rill_saved_CXXFLAGS
AC_LANG_POP([C++])
])

AC_DEFUN([RILL_FIND_CXX17], [
RILL_TRY_CXX_LIBRARY([C++17], [], [#include <type_traits>], [return std::is_enum_v<int>;], [],
    [MISSING_FOR_CHECK="$MISSING_FOR_CHECK C++17"
     MISSING_FOR_BENCH="$MISSING_FOR_BENCH C++17"])
AC_SUBST([have_cxx17], [$rill_found])
AM_CONDITIONAL([HAVE_CXX17], [test "$rill_found" = yes])
])

AC_DEFUN([RILL_FIND_TEST_LIBRARIES], [
RILL_TRY_LIBRARY([CUnit], [-lcunit], [#include <CUnit/CUnit.h>], [CU_cleanup_registry();],
    [AC_SUBST([CUNIT_LIBS], [-lcunit])], [MISSING_FOR_CHECK="$MISSING_FOR_CHECK CUnit"])
RILL_TRY_LIBRARY([MPFR], [-lmpfr -lgmp], [#include <mpfr.h>], [mpfr_free_cache();],
    [AC_SUBST([MPFR_LIBS], ["-lmpfr -lgmp"])], [MISSING_FOR_CHECK="$MISSING_FOR_CHECK MPFR"])
AC_SUBST([MISSING_FOR_CHECK])
])

# RILL_FIND_PEER(OPTION, VARIABLE, NAME, LIBS, PROLOGUE, BODY): a C++ library that the benchmarks
# compare with. Adds --with-OPTION, and sets VARIABLE_LIBS and the conditional HAVE_VARIABLE.
AC_DEFUN([RILL_FIND_PEER], [
AC_ARG_WITH([$1], [AS_HELP_STRING([--with-$1], [compare with $3 in the benchmarks (if found)])])
rill_found=no
AS_IF([test "$with_$1" != no],
    [RILL_TRY_CXX_LIBRARY([$3], [$4], [$5], [$6], [AC_SUBST([$2_LIBS], ["$4"])],
        [AS_IF([test -n "$with_$1"], [AC_MSG_ERROR([--with-$1 was given, but $3 is missing])])])])
AM_CONDITIONAL([HAVE_$2], [test "$rill_found" = yes])
])

# Adds --with-java, and sets JAVA, JAVAC and the conditional HAVE_JAVA.
AC_DEFUN([RILL_FIND_JAVA_PEER], [
AC_ARG_WITH([java],
    [AS_HELP_STRING([--with-java], [compare with Java's streams in the benchmarks (if found)])])
rill_found=no
AS_IF([test "$with_java" != no], [
    AC_PATH_PROG([JAVA], [java], [false])
    AC_PATH_PROG([JAVAC], [javac], [false])
    AC_MSG_CHECKING([for a JDK of version 17 or later])
    mkdir -p conftest.dir
    echo 'record Probe() { public static void main(String... a) {} }' >conftest.dir/Probe.java
    AS_IF([AC_RUN_LOG(["$JAVAC" --release 17 conftest.dir/Probe.java >&2]) &&
           AC_RUN_LOG(["$JAVA" -cp conftest.dir Probe >&2])], [rill_found=yes])
    rm -rf conftest.dir
    AC_MSG_RESULT([$rill_found])
    AS_IF([test "$rill_found" = no && test -n "$with_java"],
        [AC_MSG_ERROR([--with-java was given, but a JDK of version 17 or later is missing])])])
AM_CONDITIONAL([HAVE_JAVA], [test "$rill_found" = yes])
])

AC_DEFUN([RILL_FIND_BENCHMARK_LIBRARIES], [
RILL_TRY_CXX_LIBRARY([Google Benchmark], [-lbenchmark -pthread],
    [#include <benchmark/benchmark.h>], [benchmark::Shutdown();],
    [AC_SUBST([BENCHMARK_LIBS], [-lbenchmark])],
    [MISSING_FOR_BENCH="$MISSING_FOR_BENCH Google-Benchmark"])
AC_SUBST([MISSING_FOR_BENCH])
RILL_FIND_PEER([tbb], [TBB], [oneTBB], [-ltbb], [#include <oneapi/tbb/version.h>],
    [return !TBB_runtime_version();])
RILL_FIND_PEER([highway], [HIGHWAY], [Highway], [-lhwy_contrib -lhwy],
    [#include <hwy/contrib/sort/vqsort.h>],
    [double x = 0; hwy::Sorter()(&x, 1, hwy::SortAscending());])
RILL_FIND_JAVA_PEER
])
