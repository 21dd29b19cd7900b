check_PROGRAMS += %D%/order
TESTS += %D%/order
%C%_order_LDADD = tests/libharness.la
%C%_order_SOURCES = %D%/best.c %D%/quantiles.c %D%/samples.c %D%/samples.h
