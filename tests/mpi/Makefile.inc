if HAVE_MPI
check_PROGRAMS += %D%/collect
TESTS += %D%/ranks.sh
endif
# Tiny pieces send small states the way that those over 2 GiB go.
%C%_collect_SOURCES = %D%/collect.c %D%/allreduce.c %D%/small.c %D%/world.c %D%/world.h \
    $(librill_mpi_la_SOURCES)
%C%_collect_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_INCLUDES) -DRILL_MPI_PIECE=1000
%C%_collect_LDADD = tests/libharness.la $(MPI_LIBS)
EXTRA_DIST += %D%/ranks.sh
