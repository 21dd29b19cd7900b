check_PROGRAMS += %D%/partial
TESTS += %D%/partial
%C%_partial_LDADD = tests/libharness.la
%C%_partial_CPPFLAGS = $(AM_CPPFLAGS) -DFIXTURES='"$(abs_srcdir)/%D%/fixtures"'
%C%_partial_SOURCES = %D%/parts.c
EXTRA_DIST += %D%/fixtures/v1-0.part %D%/fixtures/v1-1.part
%C%_partial_SOURCES += %D%/states.c
EXTRA_DIST += %D%/fixtures/v1-states.part
TESTS += %D%/tool.sh
EXTRA_DIST += %D%/tool.sh %D%/fixtures/v1-stats.part %D%/fixtures/v1-hist.part %D%/fixtures/v1-top.part
%C%_partial_SOURCES += %D%/arrays.c %D%/grid.c %D%/grid.h
EXTRA_DIST += %D%/fixtures/v1-arrays-0.part %D%/fixtures/v1-arrays-1.part
