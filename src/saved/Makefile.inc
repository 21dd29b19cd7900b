libcore_la_SOURCES += \
    %D%/codec.c %D%/codec.h \
    %D%/codec_sums.c
