if HAVE_HDF5
lib_LTLIBRARIES += librill-hdf5.la
pkginclude_HEADERS += include/rill/hdf5.h
endif
librill_hdf5_la_SOURCES = \
    %D%/attribute.c %D%/attribute.h \
    %D%/cf.c %D%/cf.h \
    %D%/dataset.c %D%/dataset.h \
    %D%/find.c \
    %D%/stream.c \
    %D%/tiles.c %D%/tiles.h
librill_hdf5_la_CPPFLAGS = $(AM_CPPFLAGS) $(HDF5_INCLUDES)
librill_hdf5_la_LIBADD = librill.la $(HDF5_LIBS) -lm
librill_hdf5_la_LDFLAGS = -version-info $(librill_hdf5_version) $(library_flags)
