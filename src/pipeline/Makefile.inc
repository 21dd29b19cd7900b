libcore_la_SOURCES += \
    %D%/array.c %D%/array.h \
    %D%/chain.c %D%/chain.h \
    %D%/collector.c %D%/collector.h \
    %D%/flags.h \
    %D%/kernel.c %D%/kernel.h \
    %D%/kinship.c %D%/marked.h \
    %D%/node.c %D%/node.h %D%/node_builder.c \
    %D%/output.h \
    %D%/pipeline.c %D%/pipeline.h \
    %D%/settings.c \
    %D%/source.c %D%/source.h \
    %D%/stage.h \
    %D%/worker.h
libcore_la_SOURCES += %D%/chain_step.c %D%/spool.c %D%/spool.h
libcore_la_SOURCES += %D%/characteristics.h
libcore_la_SOURCES += %D%/hash_index.c %D%/hash_index.h %D%/hash_keys.c
libcore_la_SOURCES += %D%/scratch.c %D%/scratch.h
libcore_la_SOURCES += %D%/pair.h %D%/members.c %D%/members.h
libcore_la_SOURCES += %D%/codec.c %D%/codec.h %D%/codec_sums.c
libcore_la_SOURCES += %D%/meter.c %D%/meter.h
libcore_la_SOURCES += %D%/tiling.h
