bin_PROGRAMS += rill
rill_SOURCES = \
    %D%/columns.c %D%/columns.h \
    %D%/command.h \
    %D%/hist.c \
    %D%/input.c %D%/input.h \
    %D%/interval.c %D%/interval.h \
    %D%/main.c \
    %D%/options.c %D%/options.h \
    %D%/output.c %D%/output.h \
    %D%/progress.c %D%/progress.h \
    %D%/quantile.c \
    %D%/stats.c \
    %D%/top.c \
    %D%/topo.c
rill_LDADD = librill.la -lm
