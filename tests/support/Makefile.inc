check_LTLIBRARIES += tests/libharness.la
tests_libharness_la_SOURCES = %D%/harness.c %D%/harness.h %D%/scenario.c %D%/scenario.h
tests_libharness_la_LIBADD = libcore.la -lcunit

AM_TESTS_ENVIRONMENT = OMP_WAIT_POLICY=passive; export OMP_WAIT_POLICY;
EXTRA_DIST += %D%/tool.sh
