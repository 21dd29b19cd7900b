EXTRA_PROGRAMS += %D%/field
examples_field_SOURCES = %D%/field.c
examples_field_LDADD = librill.la -lm
CLEANFILES += %D%/field field.npy

# Each of these checks its own result.
checked_examples = \
    %D%/cg \
    %D%/cloud_in_cell \
    %D%/conserved \
    %D%/jacobi \
    %D%/nas_ep \
    %D%/pair_counts \
    %D%/species \
    %D%/storms \
    %D%/time_step \
    %D%/word_count
if HAVE_CXX17
checked_examples += %D%/forces %D%/job_log
endif
check_PROGRAMS += $(checked_examples)
TESTS += $(checked_examples)
%C%_cg_LDADD = librill.la -lm
%C%_cloud_in_cell_LDADD = librill.la -lm
%C%_conserved_LDADD = librill.la -lm
%C%_forces_SOURCES = %D%/forces.cpp
%C%_forces_LDADD = librill.la -lm
%C%_jacobi_LDADD = librill.la -lm
%C%_job_log_SOURCES = %D%/job_log.cpp
%C%_job_log_LDADD = librill.la
%C%_nas_ep_LDADD = librill.la -lm
%C%_pair_counts_LDADD = librill.la -lm
%C%_species_LDADD = librill.la -lm
%C%_storms_LDADD = librill.la
%C%_time_step_LDADD = librill.la -lm
%C%_word_count_LDADD = librill.la -lm

# tests/mpi/ranks.sh runs these.
if HAVE_MPI
check_PROGRAMS += %D%/cg-mpi %D%/zonal_mean
endif
%C%_cg_mpi_SOURCES = %D%/cg.c
%C%_cg_mpi_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_INCLUDES) -DUSE_MPI
%C%_cg_mpi_LDADD = librill-mpi.la librill.la $(MPI_LIBS) -lm
%C%_zonal_mean_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_INCLUDES)
%C%_zonal_mean_LDADD = librill-mpi.la librill.la $(MPI_LIBS) -lm

# tests/fortran/ranks.sh builds and runs this.
EXTRA_DIST += %D%/ocean.f90
