libcore_la_SOURCES += %D%/calls.c %D%/job.c %D%/job.h
