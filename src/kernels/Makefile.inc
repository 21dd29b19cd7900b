libcore_la_SOURCES += \
    %D%/ahead.h \
    %D%/avx2.c \
    %D%/avx512.c \
    %D%/exact.c \
    %D%/exact.h \
    %D%/kernels.c \
    %D%/kernels.h \
    %D%/key.h \
    %D%/portable.c \
    %D%/wide.c \
    %D%/wide.h \
    %D%/wide_round.c \
    %D%/forms/bounds.h \
    %D%/forms/float_sums.h \
    %D%/forms/integer_sums.h \
    %D%/forms/products.h \
    %D%/forms/select.h \
    %D%/forms/table.h \
    %D%/forms/vector.h
