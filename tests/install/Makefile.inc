install_tests = %D%/configure.sh %D%/manual.sh %D%/strict.sh %D%/symbols.sh %D%/templates.sh
TESTS += $(install_tests)
EXTRA_DIST += $(install_tests) %D%/common.sh %D%/from_source.sh %D%/installed.sh %D%/project
EXTRA_DIST += %D%/miniature.c %D%/prefix.sh
EXTRA_DIST += %D%/librill.symbols %D%/librill-hdf5.symbols %D%/librill-mpi.symbols \
    %D%/librill-netcdf.symbols

check_PROGRAMS += %D%/layout
TESTS += %D%/layout
%C%_layout_LDADD = tests/libharness.la

# Its programs are a user's.
installcheck-local: private STRICT_FLAGS =
installcheck-local:
	@CC='$(CC)' CFLAGS='$(CFLAGS)' CXX='$(if $(filter yes,$(have_cxx17)),$(CXX))' \
	    CXXFLAGS='$(CXXFLAGS)' LDFLAGS='$(LDFLAGS)' PKG_CONFIG='$(PKG_CONFIG)' \
	    $(foreach name,VERSION bindir libdir mandir modulefiledir slurmdir enable_shared \
	        enable_static have_mpi have_hdf5 have_netcdf \
	        $(addsuffix _ARCHIVES,HWLOC MPI HDF5 DEFLATE NETCDF),$(name)='$($(name))') \
	    $(srcdir)/%D%/installed.sh
