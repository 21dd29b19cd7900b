libcore_la_SOURCES += \
    %D%/array.c \
    %D%/buffered.c %D%/buffered.h \
    %D%/range.c \
    %D%/tabulate.c
