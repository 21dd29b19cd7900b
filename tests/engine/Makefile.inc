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
%C%_engine_SOURCES += %D%/brief.c %D%/team.c %D%/turns.c %D%/joins.c %D%/cuts.c %D%/harness.c

check_PROGRAMS += %D%/warm
TESTS += %D%/warm
%C%_warm_SOURCES = %D%/warm.c
%C%_warm_LDADD = tests/libharness.la -ldl
%C%_warm_LDFLAGS = -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc,--wrap=free \
    -Wl,--wrap=mmap,--wrap=getpid
