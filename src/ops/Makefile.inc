libcore_la_SOURCES += \
    %D%/drop_nan.c \
    %D%/filter.c \
    %D%/map.c \
    %D%/select.c %D%/select.h
