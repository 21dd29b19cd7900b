libcore_la_SOURCES += \
    %D%/chain.c %D%/chain.h \
    %D%/chain_step.c \
    %D%/characteristics.h \
    %D%/collector.c %D%/collector.h \
    %D%/flags.h \
    %D%/kernel.c %D%/kernel.h \
    %D%/marked.h \
    %D%/members.c %D%/members.h \
    %D%/metered.c %D%/metered.h \
    %D%/output.h \
    %D%/pair.h \
    %D%/pipeline.c %D%/pipeline.h \
    %D%/settings.c \
    %D%/source.c %D%/source.h \
    %D%/stage.h \
    %D%/tiling.h \
    %D%/worker.h
