check_PROGRAMS += %D%/formulas
%C%_formulas_SOURCES = %D%/formulas.c src/cli/scale/rows.c src/cli/scale/summary.c
%C%_formulas_LDADD = tests/libharness.la

TESTS += %D%/formulas %D%/plot.sh %D%/study.sh
EXTRA_DIST += %D%/fixtures %D%/plot.sh %D%/study.sh
