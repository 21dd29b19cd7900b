if HAVE_MPI
lib_LTLIBRARIES += librill-mpi.la
pkginclude_HEADERS += include/rill/mpi.h
endif
librill_mpi_la_SOURCES = %D%/allreduce.c %D%/checks.c %D%/checks.h %D%/collect.c \
    %D%/fortran.c %D%/link.c %D%/link.h %D%/ranks.c %D%/ranks.h %D%/tree.c %D%/tree.h
librill_mpi_la_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_INCLUDES)
librill_mpi_la_LIBADD = librill.la $(MPI_LIBS)
# MPI_Finalize calls back into the library, so dlclose must not unload it.
librill_mpi_la_LDFLAGS = -version-info $(librill_mpi_version) $(library_flags) -Wl,-z,nodelete
