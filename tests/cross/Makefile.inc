# The program that `make check-aarch64` runs on both machines.
EXTRA_PROGRAMS += %D%/results
tests_cross_results_SOURCES = %D%/results.c
tests_cross_results_LDADD = libcore.la
CLEANFILES += %D%/results
EXTRA_DIST += %D%/compare.sh %D%/fetch.sh
