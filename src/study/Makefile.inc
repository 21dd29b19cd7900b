cli_sources += \
    %D%/child.c %D%/child.h \
    %D%/flags.c %D%/flags.h \
    %D%/rows.c %D%/rows.h \
    %D%/summary.c %D%/summary.h
