check_PROGRAMS += %D%/formulas %D%/load
%C%_formulas_SOURCES = %D%/formulas.c src/study/rows.c src/study/summary.c
%C%_formulas_LDADD = tests/libharness.la
%C%_load_SOURCES = %D%/load.c src/study/scale/load.c
%C%_load_LDADD = tests/libharness.la

TESTS += %D%/formulas %D%/load %D%/plot.sh %D%/study.sh
EXTRA_DIST += %D%/fixtures %D%/plot.sh %D%/study.sh
