EXTRA_PROGRAMS += %D%/field
examples_field_SOURCES = %D%/field.c
examples_field_LDADD = librill.la -lm
CLEANFILES += %D%/field field.npy
