EXTRA_DIST += %D%/in_c.c %D%/sums.f90
CLEANFILES += %D%/sums %D%/*.o %D%/*.mod

# It needs gfortran, or another FC and its runtime in FCLIBS.
.PHONY: bench-fortran
bench-fortran: librill.la
	@$(MKDIR_P) %D% && cd %D% && $${FC:-gfortran} -O2 -c $(abs_srcdir)/src/fortran/rill.f90 \
	    $(abs_srcdir)/%D%/sums.f90
	@$(LIBTOOL) --silent --tag=CC --mode=link $(CC) $(bench_flags) -O2 $(LDFLAGS) -no-install \
	    -o %D%/sums $(srcdir)/%D%/in_c.c %D%/sums.o %D%/rill.o librill.la $${FCLIBS:--lgfortran} -lm
	@%D%/sums
