cli_sources = \
    %D%/cgroup.c %D%/cgroup.h \
    %D%/columns.c %D%/columns.h \
    %D%/command.h \
    %D%/digits.c %D%/digits.h \
    %D%/draft.c %D%/draft.h \
    %D%/edges.c %D%/edges.h \
    %D%/files.c %D%/files.h \
    %D%/formats.c %D%/formats.h \
    %D%/hash.h \
    %D%/hist.c \
    %D%/infinities.c %D%/infinities.h \
    %D%/input.c %D%/input.h \
    %D%/interval.c %D%/interval.h \
    %D%/label.c %D%/label.h \
    %D%/ledger.c %D%/ledger.h \
    %D%/ls.c \
    %D%/main.c \
    %D%/merge.c \
    %D%/notes.c %D%/notes.h \
    %D%/opening.c %D%/opening.h \
    %D%/options.c %D%/options.h \
    %D%/output.c %D%/output.h \
    %D%/places.c %D%/places.h \
    %D%/progress.c %D%/progress.h \
    %D%/quantile.c \
    %D%/quote.c %D%/quote.h \
    %D%/ranks.h \
    %D%/share.c %D%/share.h \
    %D%/sighting.c %D%/sighting.h \
    %D%/stats.c \
    %D%/top.c \
    %D%/topo.c \
    %D%/units.c %D%/units.h \
    %D%/vectors.h \
    %D%/wide.c %D%/wide.h
cli_defines =
cli_libraries =
if HAVE_HDF5
cli_defines += -DHAVE_HDF5
cli_libraries += librill-hdf5.la
endif
if HAVE_NETCDF
cli_defines += -DHAVE_NETCDF
cli_libraries += librill-netcdf.la
endif

bin_PROGRAMS += rill
rill_SOURCES = $(cli_sources) %D%/ranks_one.c
rill_CPPFLAGS = $(formats_cppflags) $(cli_defines)
rill_LDADD = $(cli_libraries) librill.la -lm

if HAVE_MPI
bin_PROGRAMS += rill-mpi
endif
rill_mpi_SOURCES = $(cli_sources) %D%/ranks_mpi.c
rill_mpi_CPPFLAGS = $(rill_CPPFLAGS) $(MPI_INCLUDES)
rill_mpi_LDADD = librill-mpi.la $(rill_LDADD) $(MPI_LIBS)
