check_PROGRAMS += %D%/numa
%C%_numa_SOURCES = \
    %D%/host.c \
    %D%/machines.c \
    %D%/memory.c \
    %D%/sampling.c
%C%_numa_LDADD = tests/libharness.la

TESTS += %D%/numa %D%/topo.sh
EXTRA_DIST += %D%/topo.sh
