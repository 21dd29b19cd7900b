libcore_la_SOURCES += %D%/counting.c %D%/custom.c %D%/reducing.c
libcore_la_SOURCES += %D%/extremes.c %D%/extremes.h %D%/mean.c %D%/numeric.h %D%/sum.c %D%/summary.c
