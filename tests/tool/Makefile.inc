check_PROGRAMS += %D%/pieces %D%/opens
TESTS += %D%/pieces %D%/abbreviations.sh %D%/reading.sh %D%/diff.sh
%C%_pieces_SOURCES = %D%/digits.c %D%/draft.c \
    src/tool/digits.c src/tool/draft.c src/tool/edges.c src/tool/big_float.c
%C%_pieces_LDADD = tests/libharness.la
check_PROGRAMS += %D%/on_node
TESTS += %D%/times.sh
%C%_on_node_SOURCES = %D%/node.c
%C%_on_node_LDFLAGS = -Wl,--wrap=uname,--wrap=fstatfs,--wrap=statx
%C%_on_node_LDADD = $(rill_OBJECTS) $(rill_LDADD)
%C%_on_node_DEPENDENCIES = rill$(EXEEXT)
if HAVE_NETCDF
TESTS += %D%/netcdf.sh
endif
if HAVE_MPI
TESTS += %D%/ranks.sh
check_PROGRAMS += %D%/on_nodes
%C%_on_nodes_SOURCES = %D%/node.c
%C%_on_nodes_LDFLAGS = $(%C%_on_node_LDFLAGS)
%C%_on_nodes_LDADD = $(rill_mpi_OBJECTS) $(rill_mpi_LDADD)
%C%_on_nodes_DEPENDENCIES = rill-mpi$(EXEEXT)
endif
EXTRA_DIST += %D%/abbreviations.sh
EXTRA_DIST += %D%/common.sh %D%/diff.sh %D%/netcdf.sh %D%/ranks.sh %D%/reading.sh %D%/times.sh
