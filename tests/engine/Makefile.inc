check_PROGRAMS += %D%/engine
TESTS += %D%/engine
%C%_engine_LDADD = tests/libharness.la
%C%_engine_SOURCES = \
    %D%/collect.c \
    %D%/errors.c \
    %D%/nodes.c \
    %D%/pipelines.c \
    %D%/placement.c \
    %D%/scheduler.c
%C%_engine_SOURCES += %D%/lazy.c
%C%_engine_SOURCES += %D%/compose.c
%C%_engine_SOURCES += %D%/composed_collectors.c
%C%_engine_SOURCES += %D%/large_copies.c
