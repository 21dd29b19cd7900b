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
    %D%/forms/hashing.h \
    %D%/forms/integer_sums.h \
    %D%/forms/products.h \
    %D%/forms/select.h \
    %D%/forms/table.h \
    %D%/forms/vector.h
libcore_la_SOURCES += \
    %D%/sort/avx2.c \
    %D%/sort/avx512.c \
    %D%/sort/network.h \
    %D%/sort/portable.c \
    %D%/sort/quicksort.h \
    %D%/sort/rows.h \
    %D%/sort/sort.c \
    %D%/sort/sort.h \
    %D%/sort/table.h \
    %D%/sort/words.h
libcore_la_SOURCES += %D%/forms/key_masks.h
libcore_la_SOURCES += %D%/small_sum.c %D%/small_sum.h %D%/forms/parts.h
libcore_la_SOURCES += %D%/strided_copy.c %D%/strided_copy.h
libcore_la_SOURCES += %D%/forms/binning.h %D%/total.c
libcore_la_SOURCES += %D%/forms/sift.h %D%/sort/quickselect.h
