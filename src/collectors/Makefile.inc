libcore_la_SOURCES += %D%/counting.c %D%/custom.c %D%/reducing.c
