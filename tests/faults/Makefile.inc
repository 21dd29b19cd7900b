check_PROGRAMS += %D%/faults
TESTS += %D%/faults
%C%_faults_LDADD = tests/libharness.la
%C%_faults_SOURCES = \
    %D%/callbacks.c %D%/callbacks.h \
    %D%/catalogue.c %D%/catalogue.h \
    %D%/failing_callbacks.c \
    %D%/footprint.c

TESTS += %D%/limits.sh
EXTRA_DIST += %D%/limits.sh
