cli_sources += \
    %D%/child.c %D%/child.h \
    %D%/list.h \
    %D%/rows.c %D%/rows.h \
    %D%/summary.c %D%/summary.h
