libcore_la_SOURCES += %D%/collect.c %D%/collect.h %D%/count.c %D%/for_each.c %D%/reduce.c
libcore_la_SOURCES += %D%/max.c %D%/mean.c %D%/min.c %D%/sum.c %D%/summarize.c
libcore_la_SOURCES += %D%/copy_into.c %D%/to_array.c %D%/to_node.c
libcore_la_SOURCES += %D%/explain.c %D%/find.c %D%/match.c
libcore_la_SOURCES += %D%/iterator.c %D%/pulled.c %D%/pulled.h %D%/spliterator.c
libcore_la_SOURCES += %D%/collect_range.c %D%/histogram.c %D%/moments.c %D%/dot_arrays.c
libcore_la_SOURCES += %D%/locate.c %D%/top_k.c %D%/quantiles.c
libcore_la_SOURCES += %D%/total.c %D%/arrays.c
