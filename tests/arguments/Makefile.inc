check_PROGRAMS += %D%/arguments
TESTS += %D%/arguments %D%/complete.sh
if HAVE_HDF5
check_PROGRAMS += %D%/hdf5
TESTS += %D%/hdf5
endif
if HAVE_NETCDF
check_PROGRAMS += %D%/netcdf
TESTS += %D%/netcdf
endif
if HAVE_MPI
check_PROGRAMS += %D%/mpi
TESTS += %D%/mpi %D%/mpi.sh
endif
EXTRA_DIST += %D%/complete.sh %D%/mpi.sh

spoil_sources = %D%/spoil.c %D%/spoil.h
%C%_arguments_SOURCES = \
    $(spoil_sources) \
    %D%/fortran.c \
    %D%/handles.c \
    %D%/kernels.h \
    %D%/sources.c \
    %D%/steps.c \
    %D%/terminals.c
%C%_arguments_LDADD = tests/libharness.la

%C%_hdf5_SOURCES = $(spoil_sources) %D%/hdf5.c tests/hdf5/write.c $(librill_hdf5_la_SOURCES)
%C%_hdf5_CPPFLAGS = $(librill_hdf5_la_CPPFLAGS)
%C%_hdf5_LDADD = tests/libharness.la $(HDF5_LIBS) $(DEFLATE_LIBS)

%C%_netcdf_SOURCES = $(spoil_sources) %D%/netcdf.c tests/io/compare.c tests/io/fixture.c \
    src/io/netcdf/without_hdf5.c
%C%_netcdf_CPPFLAGS = $(librill_netcdf_la_CPPFLAGS)
%C%_netcdf_LDADD = $(tests_netcdf_alone_LDADD)

%C%_mpi_SOURCES = $(spoil_sources) %D%/mpi.c $(librill_mpi_la_SOURCES)
%C%_mpi_CPPFLAGS = $(librill_mpi_la_CPPFLAGS)
%C%_mpi_LDADD = tests/libharness.la $(MPI_LIBS)
