check_PROGRAMS += %D%/gather
TESTS += %D%/gather
%C%_gather_LDADD = tests/libharness.la
%C%_gather_SOURCES = \
    %D%/built_in.c \
    %D%/custom.c \
    %D%/expect.c %D%/expect.h \
    %D%/map_concurrent.c \
    %D%/map_multi.c
