if HAVE_NETCDF
lib_LTLIBRARIES += librill-netcdf.la
pkginclude_HEADERS += include/rill/netcdf.h
endif
netcdf_sources = \
    %D%/attributes.c \
    %D%/file.h \
    %D%/format.c \
    %D%/handle.c %D%/handle.h \
    %D%/hdf5.h \
    %D%/header.c %D%/header.h \
    %D%/serial.c \
    %D%/variables.c
librill_netcdf_la_SOURCES = $(netcdf_sources)
librill_netcdf_la_CPPFLAGS = $(formats_cppflags)
librill_netcdf_la_LIBADD = librill.la $(NETCDF_LIBS)
librill_netcdf_la_LDFLAGS = -version-info $(librill_netcdf_version) $(library_flags)
if HAVE_HDF5
librill_netcdf_la_SOURCES += %D%/with_hdf5.c
librill_netcdf_la_LIBADD += librill-hdf5.la $(HDF5_LIBS)
else
librill_netcdf_la_SOURCES += %D%/without_hdf5.c
endif
