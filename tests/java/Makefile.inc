EXTRA_PROGRAMS += %D%/cases
%C%_cases_LDADD = tests/property/librecipes.la tests/libharness.la
%C%_cases_SOURCES = %D%/cases.c
EXTRA_DIST += %D%/Compare.java
CLEANFILES += %D%/cases %D%/cases.txt
