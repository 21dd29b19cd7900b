if HAVE_NETCDF
check_LTLIBRARIES += %D%/libtested.la
check_PROGRAMS += %D%/alone %D%/samples
TESTS += %D%/alone
if HAVE_HDF5
check_PROGRAMS += %D%/variables
TESTS += %D%/variables
endif
endif
EXTRA_PROGRAMS += %D%/dump
CLEANFILES += %D%/dump
EXTRA_DIST += %D%/compare.py

# The tests link the core directly, so they cannot use librill-netcdf.la, which brings another.
%C%_libtested_la_SOURCES = $(netcdf_sources) %D%/write.c %D%/write.h
%C%_libtested_la_CPPFLAGS = $(librill_netcdf_la_CPPFLAGS)
netcdf_tests = %D%/catalogs.c %D%/headers.c %D%/manners.c %D%/values.c \
    tests/io/compare.c tests/io/fixture.c

# As in a build without HDF5.
%C%_alone_SOURCES = $(netcdf_tests) src/io/netcdf/without_hdf5.c
%C%_alone_CPPFLAGS = $(librill_netcdf_la_CPPFLAGS)
%C%_alone_LDADD = %D%/libtested.la tests/libharness.la $(NETCDF_LIBS)

%C%_variables_SOURCES = $(netcdf_tests) %D%/foreign.c src/io/netcdf/with_hdf5.c \
    $(librill_hdf5_la_SOURCES)
%C%_variables_CPPFLAGS = $(formats_cppflags)
%C%_variables_LDADD = $(%C%_alone_LDADD) $(HDF5_LIBS) $(DEFLATE_LIBS)

%C%_samples_CPPFLAGS = $(librill_netcdf_la_CPPFLAGS)
%C%_samples_LDADD = $(NETCDF_LIBS)

%C%_dump_CPPFLAGS = $(AM_CPPFLAGS) $(cli_defines)
%C%_dump_LDADD = $(cli_libraries) librill.la
