check_PROGRAMS += %D%/sources
TESTS += %D%/sources
%C%_sources_LDADD = tests/libharness.la
%C%_sources_SOURCES = \
    %D%/convert.c \
    %D%/foreign.c \
    %D%/making.c \
    %D%/outward.c \
    %D%/reader.c \
    %D%/samples.c %D%/samples.h \
    %D%/splitting.c
