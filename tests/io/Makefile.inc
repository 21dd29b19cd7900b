check_PROGRAMS += %D%/files
%C%_files_SOURCES = \
    %D%/catalog.c \
    %D%/compare.c \
    %D%/fixture.c %D%/fixture.h \
    %D%/layouts.c \
    %D%/manifest.c \
    %D%/refusals.c \
    %D%/rows.c %D%/rows.h \
    %D%/slices.c \
    %D%/values.c
%C%_files_LDADD = tests/libharness.la

TESTS += %D%/files %D%/tool.sh
EXTRA_DIST += %D%/tool.sh
