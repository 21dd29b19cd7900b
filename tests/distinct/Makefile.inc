check_PROGRAMS += %D%/distinct
TESTS += %D%/distinct
%C%_distinct_LDADD = tests/libharness.la $(MPFR_LIBS)
%C%_distinct_SOURCES = \
    %D%/distinct.c \
    %D%/hash_index.c \
    %D%/prefix.c \
    %D%/rounds.c
