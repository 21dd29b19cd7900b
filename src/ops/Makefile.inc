libcore_la_SOURCES += \
    %D%/drop_nan.c \
    %D%/filter.c \
    %D%/map.c \
    %D%/select.c %D%/select.h
libcore_la_SOURCES += %D%/flat_map.c %D%/peek.c %D%/slice.c %D%/unordered.c %D%/while.c
