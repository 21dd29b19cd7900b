# These have rules of their own, because their flags must not depend on the user's CFLAGS. Loops
# are aligned, or where each form's copy of the same one happened to fall would decide the ratio.
bench_mpi = %D%/arrays %D%/calls %D%/cg %D%/cg-tuned
bench_mpi_build = $(MKDIR_P) $(@D) && $(LIBTOOL) --silent --tag=CC --mode=link $(CC) $(bench_flags) \
    $(MPI_INCLUDES) -DUSE_MPI -falign-loops=32 $(LDFLAGS) -no-install -o $@ $< \
    librill-mpi.la librill.la $(MPI_LIBS) -lm
EXTRA_DIST += %D%/arrays.c %D%/calls.c %D%/run.sh
CLEANFILES += $(bench_mpi)

%D%/arrays: %D%/arrays.c benchmarks/median.h librill-mpi.la
	$(AM_V_CCLD)$(bench_mpi_build) -O2
%D%/calls: %D%/calls.c benchmarks/median.h librill-mpi.la
	$(AM_V_CCLD)$(bench_mpi_build) -O2
%D%/cg: examples/cg.c librill-mpi.la
	$(AM_V_CCLD)$(bench_mpi_build) -O2
%D%/cg-tuned: examples/cg.c librill-mpi.la
	$(AM_V_CCLD)$(bench_mpi_build) $(bench_tuning)

.PHONY: bench-mpi
bench-mpi:
	@$(call need,bench-mpi,$(if $(filter yes,$(have_mpi)),,MPI))
	@$(MAKE) $(AM_MAKEFLAGS) --no-print-directory $(bench_mpi)
	@srcdir='$(srcdir)' $(srcdir)/%D%/run.sh
