if HAVE_HDF5
lib_LTLIBRARIES += librill-hdf5.la
pkginclude_HEADERS += include/rill/hdf5.h
endif
librill_hdf5_la_SOURCES = \
    %D%/attribute.c %D%/attribute.h \
    %D%/box.c %D%/box.h \
    %D%/buffer.c %D%/buffer.h \
    %D%/inventory.c %D%/inventory.h \
    %D%/chunks.c \
    %D%/describe.c %D%/describe.h \
    %D%/filters.c %D%/filters.h \
    %D%/format.c \
    %D%/library.c %D%/library.h \
    %D%/locate.c \
    %D%/locator.h \
    %D%/read.c \
    %D%/shared.h \
    %D%/sources.c %D%/sources.h \
    %D%/tree.c %D%/tree.h \
    %D%/type.c %D%/type.h
librill_hdf5_la_CPPFLAGS = $(formats_cppflags)
librill_hdf5_la_LIBADD = librill.la $(HDF5_LIBS) $(DEFLATE_LIBS)
librill_hdf5_la_LDFLAGS = -version-info $(librill_hdf5_version) $(library_flags)
