libcore_la_SOURCES += \
    %D%/meter.c %D%/meter.h
