check_PROGRAMS += %D%/profile
TESTS += %D%/profile
%C%_profile_LDADD = tests/libharness.la
%C%_profile_SOURCES = %D%/capture.c %D%/capture.h %D%/rows.c %D%/conduct.c %D%/model.c
