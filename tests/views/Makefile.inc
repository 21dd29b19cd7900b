check_PROGRAMS += %D%/views
TESTS += %D%/views
%C%_views_LDADD = tests/libharness.la
%C%_views_SOURCES = %D%/boxes.c %D%/steps.c %D%/strides.c %D%/zip.c
%C%_views_SOURCES += %D%/homes.c %D%/members.c %D%/places.c %D%/sections.c
