libcore_la_SOURCES += \
    %D%/arith.h \
    %D%/clock.h \
    %D%/common_kind.h \
    %D%/error.c %D%/error.h \
    %D%/fpenv.h \
    %D%/i128.c \
    %D%/isa.c %D%/isa.h \
    %D%/memory.c %D%/memory.h \
    %D%/mix.h \
    %D%/poison.h \
    %D%/sized.h \
    %D%/spare.c %D%/spare.h \
    %D%/type.c %D%/type.h \
    %D%/version.c \
    %D%/zero.h
libcore_la_SOURCES += %D%/text.h
