libcore_la_SOURCES += \
    %D%/ahead.h \
    %D%/avx2.c \
    %D%/avx512.c \
    %D%/kernels.c \
    %D%/kernels.h \
    %D%/portable.c \
    %D%/forms/select.h \
    %D%/forms/table.h \
    %D%/forms/vector.h
