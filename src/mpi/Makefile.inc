if HAVE_MPI
lib_LTLIBRARIES += librill-mpi.la
pkginclude_HEADERS += include/rill/mpi.h
endif
librill_mpi_la_SOURCES = %D%/collect.c
librill_mpi_la_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_INCLUDES)
librill_mpi_la_LIBADD = librill.la $(MPI_LIBS)
librill_mpi_la_LDFLAGS = -version-info $(librill_mpi_version) $(library_flags)
