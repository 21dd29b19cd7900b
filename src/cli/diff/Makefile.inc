cli_sources += \
    %D%/compare.c %D%/compare.h \
    %D%/report.c %D%/report.h \
    %D%/side.c %D%/side.h \
    %D%/slab.c %D%/slab.h
