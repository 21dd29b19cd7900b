libcore_la_SOURCES += \
    %D%/arena.c %D%/arena.h \
    %D%/arrays.c %D%/arrays.h \
    %D%/binding.c %D%/binding.h \
    %D%/layout.c %D%/layout.h \
    %D%/machine.c %D%/machine.h \
    %D%/os.c %D%/os.h \
    %D%/pages.c %D%/pages.h \
    %D%/partition.c \
    %D%/placement.c \
    %D%/policy.c %D%/policy.h \
    %D%/pool.c %D%/pool.h \
    %D%/sampling.c %D%/sampling.h \
    %D%/survey.c %D%/survey.h \
    %D%/topology.c %D%/topology.h
