libcore_la_SOURCES += \
    %D%/arena.c %D%/arena.h \
    %D%/topology.c %D%/topology.h
