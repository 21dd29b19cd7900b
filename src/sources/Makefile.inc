libcore_la_SOURCES += \
    %D%/array.c \
    %D%/buffered.c %D%/buffered.h \
    %D%/range.c \
    %D%/tabulate.c
libcore_la_SOURCES += %D%/builder.c %D%/empty.c %D%/generate.c %D%/iterate.c
libcore_la_SOURCES += %D%/pull.c %D%/pull.h %D%/spliterator.c
libcore_la_SOURCES += %D%/concat.c %D%/concat.h %D%/concat_indexed.c %D%/concat_pulled.c
