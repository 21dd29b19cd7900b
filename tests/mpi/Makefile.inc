if HAVE_MPI
check_PROGRAMS += %D%/collect
TESTS += %D%/ranks.sh
endif
# Tiny pieces send small states the way that large ones go.
%C%_collect_SOURCES = %D%/collect.c %D%/allreduce.c %D%/small.c %D%/world.c %D%/world.h \
    %D%/arrays.c tests/partial/grid.c $(librill_mpi_la_SOURCES)
%C%_collect_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_INCLUDES) -DRILL_MPI_PIECE=1000
%C%_collect_LDADD = tests/libharness.la $(MPI_LIBS)
EXTRA_DIST += %D%/mpich.sh %D%/ranks.sh

# MPICH_WRAPPER names MPICH's compiler wrapper, if that is not on the PATH under a usual name.
.PHONY: check-mpich
check-mpich:
	MPICH_WRAPPER='$(MPICH_WRAPPER)' $(srcdir)/%D%/mpich.sh with-mpich CC='$(CC)' \
	    CFLAGS='$(CFLAGS)'
