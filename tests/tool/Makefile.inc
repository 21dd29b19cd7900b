check_PROGRAMS += %D%/pieces %D%/opens
TESTS += %D%/pieces %D%/reading.sh %D%/diff.sh
%C%_pieces_SOURCES = %D%/digits.c %D%/draft.c \
    src/cli/digits.c src/cli/draft.c src/cli/edges.c src/cli/wide.c
%C%_pieces_LDADD = tests/libharness.la
if HAVE_NETCDF
TESTS += %D%/netcdf.sh
endif
if HAVE_MPI
TESTS += %D%/ranks.sh
endif
EXTRA_DIST += %D%/common.sh %D%/diff.sh %D%/netcdf.sh %D%/ranks.sh %D%/reading.sh
