EXTRA_DIST += %D%/abi.sh %D%/build.mk %D%/by_hand.c %D%/check.sh %D%/programs.sh %D%/releases
EXTRA_DIST += %D%/saved.sh

# A static build makes a shared one with the same settings, and checks that.
.PHONY: check-release check-release-shared-yes check-release-shared-no
check-release:
	@test -e $(srcdir)/.git || \
	    { echo 'make check-release builds releases from the git history, and this is not a clone.' >&2; exit 1; }
	@$(MAKE) $(AM_MAKEFLAGS) check-release-shared-$(enable_shared)

check-release-shared-no: with-shared/Makefile
	$(MAKE) $(AM_MAKEFLAGS) -C with-shared check-release

with-shared/Makefile: config.status
	$(MKDIR_P) $(@D)
	cd $(@D) && $(abspath $(srcdir))/configure -q $(shell ./config.status --config) --enable-shared --disable-static

check-release-shared-yes: all
	@CC='$(CC)' CFLAGS='$(CFLAGS)' CXX='$(if $(filter yes,$(have_cxx17)),$(CXX))' \
	    CPPFLAGS='$(HWLOC_CFLAGS) $(MPI_INCLUDES) $(HDF5_INCLUDES) $(CPPFLAGS)' \
	    LIBS='$(call without_libtool,$(HWLOC_LIBS) $(MPI_LIBS) $(HDF5_LIBS))' \
	    $(foreach name,LDFLAGS OPENMP_CFLAGS QUICK have_mpi have_hdf5,$(name)='$($(name))') \
	    $(srcdir)/%D%/check.sh
