check_PROGRAMS += %D%/arrays
TESTS += %D%/arrays
tests_arrays_arrays_SOURCES = \
    %D%/cases.c \
    %D%/drawn.c \
    %D%/numbers.c \
    %D%/refusals.c \
    %D%/rows.c \
    %D%/streams.c \
    %D%/trial.c %D%/trial.h \
    tests/io/compare.c tests/io/fixture.c tests/io/fixture.h \
    tests/numeric/oracle.c tests/numeric/oracle.h
tests_arrays_arrays_LDADD = tests/libharness.la $(MPFR_LIBS)
