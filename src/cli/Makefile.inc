cli_sources = \
    %D%/diff.c \
    %D%/hist.c \
    %D%/ls.c \
    %D%/main.c \
    %D%/merge.c \
    %D%/quantile.c \
    %D%/reduce.c \
    %D%/stats.c \
    %D%/top.c \
    %D%/topo.c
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
rill_SOURCES = $(cli_sources) src/tool/ranks_one.c
rill_CPPFLAGS = $(formats_cppflags) $(cli_defines)
rill_LDADD = $(cli_libraries) librill.la -lm

if HAVE_MPI
bin_PROGRAMS += rill-mpi
endif
rill_mpi_SOURCES = $(cli_sources) src/tool/ranks_mpi.c
rill_mpi_CPPFLAGS = $(rill_CPPFLAGS) $(MPI_INCLUDES)
rill_mpi_LDADD = librill-mpi.la $(rill_LDADD) $(MPI_LIBS)
