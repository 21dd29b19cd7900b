libcore_la_SOURCES += \
    %D%/drop_masked.c %D%/drop_masked.h \
    %D%/drop_nan.c \
    %D%/filter.c \
    %D%/map.c \
    %D%/dropping.c %D%/dropping.h
libcore_la_SOURCES += %D%/flat_map.c %D%/peek.c %D%/slice.c %D%/unordered.c %D%/while.c
libcore_la_SOURCES += \
    %D%/sorted.c \
    %D%/sort/bucket.c \
    %D%/sort/counting.c \
    %D%/sort/merge.c \
    %D%/sort/ordering.c \
    %D%/sort/ordering.h \
    %D%/sort/presorted.c \
    %D%/sort/indirect.c \
    %D%/sort/sample.c \
    %D%/sort/sort.h \
    %D%/sort/splitters.c \
    %D%/sort/splitters.h
libcore_la_SOURCES += %D%/convert.c
libcore_la_SOURCES += \
    %D%/distinct/barrier.c \
    %D%/distinct/distinct.h \
    %D%/distinct/lot.c \
    %D%/distinct/lot.h \
    %D%/distinct/recent.c \
    %D%/distinct/recent.h \
    %D%/distinct/screen.c \
    %D%/distinct/screen.h \
    %D%/distinct/sieve.c \
    %D%/distinct/sieve.h \
    %D%/distinct/stage.c
libcore_la_SOURCES += %D%/prefix.c %D%/prefix.h %D%/prefix_barrier.c
libcore_la_SOURCES += %D%/prefix_carries.c %D%/prefix_carries.h
libcore_la_SOURCES += %D%/prefix_floats.c %D%/prefix_scan.c %D%/prefix_sum.c
libcore_la_SOURCES += %D%/emit.c %D%/emit.h %D%/gatherer.c %D%/gatherer.h %D%/map_multi.c
libcore_la_SOURCES += %D%/gather.c %D%/gather.h %D%/gather_by_leaf.c
libcore_la_SOURCES += %D%/fold.c %D%/map_concurrent.c %D%/window.c
libcore_la_SOURCES += %D%/keep.c
libcore_la_SOURCES += %D%/enumerate.c
