if HAVE_NETCDF
lib_LTLIBRARIES += librill-netcdf.la
pkginclude_HEADERS += include/rill/netcdf.h
endif
librill_netcdf_la_SOURCES = \
    %D%/attributes.c \
    %D%/file.h \
    %D%/format.c \
    %D%/handle.c %D%/handle.h \
    %D%/hdf5.h \
    %D%/header.c %D%/header.h \
    %D%/serial.c \
    %D%/variables.c
librill_netcdf_la_CPPFLAGS = $(AM_CPPFLAGS) $(NETCDF_INCLUDES)
librill_netcdf_la_LIBADD = librill.la $(NETCDF_LIBS)
librill_netcdf_la_LDFLAGS = -version-info $(librill_netcdf_version) $(library_flags)
librill_netcdf_la_SOURCES += %D%/without_hdf5.c
