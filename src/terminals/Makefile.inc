libcore_la_SOURCES += %D%/collect.c %D%/count.c %D%/for_each.c %D%/reduce.c
