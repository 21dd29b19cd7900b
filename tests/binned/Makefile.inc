check_PROGRAMS += %D%/binned
TESTS += %D%/binned
tests_binned_binned_SOURCES = \
    %D%/each.c \
    %D%/histogram.c \
    %D%/large.c \
    %D%/loop.c \
    %D%/moments.c \
    tests/numeric/oracle.c tests/numeric/oracle.h
tests_binned_binned_LDADD = tests/libharness.la $(MPFR_LIBS)
