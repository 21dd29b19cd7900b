libcore_la_SOURCES += %D%/counting.c %D%/custom.c %D%/reducing.c
libcore_la_SOURCES += %D%/extremes.c %D%/extremes.h %D%/mean.c %D%/numeric.h %D%/sum.c %D%/summary.c
libcore_la_SOURCES += %D%/adaptor.c %D%/adaptor.h %D%/and_then.c %D%/filtering.c %D%/flat_mapping.c
libcore_la_SOURCES += %D%/joining.c %D%/listing.c %D%/mapping.c %D%/teeing.c
libcore_la_SOURCES += %D%/scatter.h %D%/group/direct.c %D%/group/direct.h %D%/group/grouping.c
libcore_la_SOURCES += %D%/group/keys.c %D%/group/keys.h %D%/group/maps.c %D%/group/partitioning.c
libcore_la_SOURCES += %D%/group/result.c %D%/group/result.h %D%/group/split.c %D%/group/split.h
libcore_la_SOURCES += %D%/group/table.c %D%/group/table.h
