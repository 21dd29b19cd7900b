libcore_la_SOURCES += \
    %D%/chain.c %D%/chain.h \
    %D%/collector.c %D%/collector.h \
    %D%/flags.h \
    %D%/kernel.c %D%/kernel.h \
    %D%/pipeline.c %D%/pipeline.h \
    %D%/settings.c \
    %D%/source.c %D%/source.h \
    %D%/stage.h \
    %D%/worker.h
