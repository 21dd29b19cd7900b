libcore_la_SOURCES += %D%/calls.c %D%/job.c %D%/job.h

# A compiled module suits one compiler, so programs compile these themselves.
fortrandir = $(pkgdatadir)/fortran
dist_fortran_DATA = %D%/rill.f90
if HAVE_MPI
dist_fortran_DATA += %D%/rill_mpi.f90
endif
