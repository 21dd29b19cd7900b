check_PROGRAMS += %D%/numeric
TESTS += %D%/numeric
tests_numeric_numeric_SOURCES = \
    %D%/cases.c \
    %D%/exactness.c \
    %D%/kernels.c \
    %D%/masks.c \
    %D%/oracle.c %D%/oracle.h \
    %D%/wide.c
tests_numeric_numeric_LDADD = tests/libharness.la $(MPFR_LIBS)
