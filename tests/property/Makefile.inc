check_LTLIBRARIES += %D%/librecipes.la
%C%_librecipes_la_SOURCES = \
    %D%/functions.h \
    %D%/generator.c \
    %D%/kernels.c %D%/kernels.h %D%/typed_kernels.inc \
    %D%/model.c %D%/model.h \
    %D%/recipe.c %D%/recipe.h \
    %D%/run_sources.c %D%/run_stages.c %D%/run_terminals.c %D%/runner.h

check_PROGRAMS += %D%/property
TESTS += %D%/property
%C%_property_LDADD = %D%/librecipes.la tests/libharness.la
%C%_property_SOURCES = %D%/property.c
%C%_property_SOURCES += %D%/collectors.c %D%/forms.c
