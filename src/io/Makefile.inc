libcore_la_SOURCES += \
    %D%/axes.c %D%/axes.h \
    %D%/catalog.c %D%/catalog.h \
    %D%/cf.c %D%/cf.h \
    %D%/unpack.c %D%/unpack.h \
    %D%/stamp.h \
    %D%/descriptor.c %D%/descriptor.h \
    %D%/dtype.c %D%/dtype.h \
    %D%/files.c \
    %D%/format.h \
    %D%/strided_read.c %D%/strided_read.h \
    %D%/literal.c %D%/literal.h \
    %D%/lock.c \
    %D%/npy.c %D%/npy.h \
    %D%/npy_descr.c %D%/npy_descr.h \
    %D%/npy_format.c \
    %D%/excerpt.c %D%/excerpt.h \
    %D%/paths.h \
    %D%/pick.c \
    %D%/raw_format.c \
    %D%/reader.c %D%/reader.h \
    %D%/shelf.c %D%/shelf.h \
    %D%/tiles.c %D%/tiles.h \
    %D%/signature.c %D%/signature.h \
    %D%/slice.c
libcore_la_SOURCES += %D%/part_format.c %D%/part_format.h %D%/part_merge.c %D%/part_save.c
libcore_la_SOURCES += %D%/partial.c %D%/partial.h %D%/partial_run.c
libcore_la_SOURCES += %D%/parcel.c %D%/spread.c %D%/together.h
