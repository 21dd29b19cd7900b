bin_PROGRAMS += rill
rill_SOURCES = \
    %D%/command.h \
    %D%/input.c %D%/input.h \
    %D%/main.c \
    %D%/options.c %D%/options.h \
    %D%/output.c %D%/output.h \
    %D%/progress.c %D%/progress.h \
    %D%/stats.c \
    %D%/topo.c
rill_LDADD = librill.la -lm
