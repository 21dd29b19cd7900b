check_PROGRAMS += %D%/groups
TESTS += %D%/groups
%C%_groups_LDADD = tests/libharness.la
%C%_groups_SOURCES = %D%/exactness.c %D%/grouping.c %D%/keys.c %D%/arrivals.c %D%/scales.c
%C%_groups_SOURCES += %D%/copies.c %D%/downstreams.c %D%/large.c %D%/padding.c %D%/rows.c %D%/rows.h
