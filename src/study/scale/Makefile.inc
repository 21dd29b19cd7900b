cli_sources += \
    %D%/advice.c %D%/advice.h \
    %D%/journal.c %D%/journal.h \
    %D%/launch.c %D%/launch.h \
    %D%/listener.c %D%/listener.h \
    %D%/load.c %D%/load.h \
    %D%/loops.c \
    %D%/machine.c %D%/machine.h \
    %D%/plan.c %D%/plan.h \
    %D%/scale.c \
    %D%/table.c %D%/table.h \
    %D%/worker.c %D%/worker.h \
    %D%/workloads.c %D%/workloads.h
