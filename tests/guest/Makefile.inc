# The program that `make check-numa` runs in a guest. With the core linked in, it is no libtool script.
EXTRA_PROGRAMS += %D%/proof
tests_guest_proof_SOURCES = \
    %D%/allocation.c \
    %D%/judge.c %D%/judge.h \
    %D%/main.c \
    %D%/proof.h \
    %D%/reading.c \
    %D%/tables.c \
    %D%/workers.c
tests_guest_proof_LDFLAGS = \
    -Wl,--wrap=rill_hash_index_add,--wrap=rill_scatter_move,--wrap=rill_sort_indirect
tests_guest_proof_LDADD = libcore.la
CLEANFILES += %D%/proof
EXTRA_DIST += %D%/boot.sh %D%/init.sh
