check_PROGRAMS += %D%/sort
TESTS += %D%/sort
%C%_sort_LDADD = tests/libharness.la
%C%_sort_SOURCES = \
    %D%/comparators.c \
    %D%/contract.c \
    %D%/model.c %D%/model.h \
    %D%/orders.c \
    %D%/presorted.c \
    %D%/teams.c \
    %D%/words.c
