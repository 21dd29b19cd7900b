dist_man1_MANS = %D%/man/rill.1
slurmdir = $(pkgdatadir)/slurm
dist_slurm_DATA = %D%/slurm/array.sbatch %D%/slurm/merge.sbatch %D%/slurm/node.sbatch \
    %D%/slurm/ranks.sbatch %D%/slurm/scale.sbatch
pkgconfig_names = rill
if HAVE_MPI
dist_man1_MANS += %D%/man/rill-mpi.1
dist_slurm_DATA += %D%/slurm/mpi.sbatch
pkgconfig_names += rill-mpi
endif
if HAVE_HDF5
pkgconfig_names += rill-hdf5
endif
if HAVE_NETCDF
pkgconfig_names += rill-netcdf
endif
EXTRA_DIST += %D%/cmake %D%/modulefile.in %D%/pkgconfig

pkgconfigdir = $(libdir)/pkgconfig
cmakedir = $(libdir)/cmake/rill
modulefiledir = $(datadir)/modulefiles/rill
cmake_files = rill-config.cmake rill-config-version.cmake

# $(call static_libs,VARIABLE): what an archive of rill needs of that library. If configure could not
# link it under -static it stays shared, even within the -Bstatic that picks rill's archives.
stay_shared = -Wl,--push-state,-Bdynamic
pinned_pattern = $(if $(filter yes,$(enable_shared)),$(stay_shared)$(comma)-l%$(comma)--pop-state,-l%)
static_libs = $(call without_libtool,$(or $($(1)_ARCHIVES),$(patsubst -l%,$(pinned_pattern),$($(1)_LIBS))))

# Flags and not package names, so that users need not have hwloc's or HDF5's .pc file in reach.
core_libs = $(call static_libs,HWLOC) -lm $(OPENMP_CFLAGS) -pthread
hdf5_libs = $(call static_libs,HDF5) $(call static_libs,DEFLATE)
netcdf_libs = $(call static_libs,NETCDF)
netcdf_requires = $(if $(filter yes,$(have_hdf5)),rill-hdf5,rill)
mpi_libs = $(call without_libtool,$(MPI_LIBS))
# Every user of librill-mpi gets these, so build systems must be able to see each -l.
mpi_pinned = $(if $(MPI_ARCHIVES),$(mpi_libs),$(stay_shared) $(mpi_libs) -Wl$(comma)--pop-state)
# In C++, <mpi.h> would otherwise bring in bindings that need a library of their own.
mpi_cflags = $(MPI_CFLAGS) -DOMPI_SKIP_MPICXX= -DMPICH_SKIP_MPICXX=
# $(call public_libs,STATIC-LIBS,LIBS): without shared libraries, a plain `pkg-config --libs` must
# give everything. With them, the linker may have to be told where their libraries' own are.
public_libs = $(if $(filter no,$(enable_shared)),$(1),$(filter -Wl$(comma)-rpath-link%,$(2)))
core_public = $(call public_libs,$(core_libs),$(HWLOC_LIBS))
hdf5_public = $(call public_libs,$(hdf5_libs),$(HDF5_LIBS) $(DEFLATE_LIBS))
netcdf_public = $(call public_libs,$(netcdf_libs),$(NETCDF_LIBS))

filled_names = VERSION prefix bindir libdir includedir mandir pkgconfigdir cmakedir slurmdir \
    enable_shared enable_static have_mpi have_hdf5 core_libs hdf5_libs mpi_libs mpi_cflags \
    core_public hdf5_public have_netcdf netcdf_libs netcdf_public \
    netcdf_requires mpi_pinned fortrandir

# $(call install_filled,TEMPLATE,FOLDER,NAME). The templates are filled in as they are installed,
# so they name the folders of this very `make install`.
install_filled = $(MKDIR_P) '$(DESTDIR)$(2)' && \
    sed $(foreach name,$(filled_names),-e 's|[@]$(name)[@]|$(strip $($(name)))|g') \
        $(srcdir)/%D%/$(1).in >'$(DESTDIR)$(2)/$(3)' && chmod 644 '$(DESTDIR)$(2)/$(3)'

install-data-local: install-reference
	@$(foreach f,$(pkgconfig_names:=.pc),$(call install_filled,pkgconfig/$f,$(pkgconfigdir),$f) &&) :
	@$(foreach f,$(cmake_files),$(call install_filled,cmake/$f,$(cmakedir),$f) &&) :
	@$(call install_filled,modulefile,$(modulefiledir),$(VERSION))

uninstall-local: uninstall-reference
	rm -f $(foreach f,$(pkgconfig_names),'$(DESTDIR)$(pkgconfigdir)/$f.pc')
	rm -f $(foreach f,$(cmake_files),'$(DESTDIR)$(cmakedir)/$f')
	rm -f '$(DESTDIR)$(modulefiledir)/$(VERSION)'
