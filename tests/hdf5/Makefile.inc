if HAVE_HDF5
check_LTLIBRARIES += %D%/libwatched.la
check_PROGRAMS += %D%/datasets %D%/samples
TESTS += %D%/datasets %D%/tool.sh
endif
EXTRA_DIST += %D%/tool.sh

# librill-hdf5, with some of its calls sent through watch.c.
%C%_libwatched_la_SOURCES = $(librill_hdf5_la_SOURCES)
%C%_libwatched_la_CPPFLAGS = $(librill_hdf5_la_CPPFLAGS) \
    -Dmalloc=watched_malloc -Dcalloc=watched_calloc \
    -DH5Fopen=watched_open -DH5Fclose=watched_close -DH5Dread=watched_read

%C%_datasets_SOURCES = \
    %D%/cases.c \
    %D%/cf.c \
    %D%/chunks.c \
    %D%/layouts.c \
    %D%/manifest.c \
    %D%/manners.c \
    %D%/netcdf.c \
    %D%/sources.c \
    %D%/watch.c %D%/watch.h \
    %D%/write.c %D%/write.h \
    tests/io/compare.c tests/io/fixture.c tests/io/rows.c
%C%_datasets_CPPFLAGS = $(librill_hdf5_la_CPPFLAGS)
%C%_datasets_LDADD = %D%/libwatched.la tests/libharness.la $(HDF5_LIBS) $(DEFLATE_LIBS)

%C%_samples_SOURCES = %D%/samples.c %D%/write.c %D%/write.h
%C%_samples_CPPFLAGS = $(librill_hdf5_la_CPPFLAGS)
%C%_samples_LDADD = $(HDF5_LIBS)
