TESTS += %D%/examples.sh %D%/layers.sh %D%/links.sh %D%/reference.sh
EXTRA_DIST += %D%/examples.sh %D%/layers.sh %D%/links.sh %D%/reference.sh
AM_TESTS_ENVIRONMENT += export have_mpi=$(have_mpi) have_hdf5=$(have_hdf5) have_netcdf=$(have_netcdf) \
    mpi_flags='$(MPI_INCLUDES) $(call without_libtool,$(MPI_LIBS))' \
    compile='$(CC) $(CFLAGS) $(OPENMP_CFLAGS) $(LDFLAGS)';
