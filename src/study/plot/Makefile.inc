cli_sources += \
    %D%/csv.c %D%/csv.h \
    %D%/escape.c %D%/escape.h \
    %D%/layout.c %D%/layout.h \
    %D%/plot.c \
    %D%/read.c %D%/read.h \
    %D%/script.c %D%/script.h \
    %D%/wrap.c %D%/wrap.h
