cli_sources += \
    %D%/advice.c %D%/advice.h \
    %D%/child.c %D%/child.h \
    %D%/flags.c %D%/flags.h \
    %D%/journal.c %D%/journal.h \
    %D%/launch.c %D%/launch.h \
    %D%/listener.c %D%/listener.h \
    %D%/load.c %D%/load.h \
    %D%/loops.c \
    %D%/machine.c %D%/machine.h \
    %D%/plan.c %D%/plan.h \
    %D%/rows.c %D%/rows.h \
    %D%/scale.c \
    %D%/summary.c %D%/summary.h \
    %D%/table.c %D%/table.h \
    %D%/worker.c %D%/worker.h \
    %D%/workloads.c %D%/workloads.h
