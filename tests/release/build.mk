# Builds a release's libraries, tool and programs, in the folder that holds its source. Calling the
# compiler directly takes a third of the time that its Autotools and libtool would. check.sh passes
# the settings.
here := $(dir $(lastword $(MAKEFILE_LIST)))
objects = $(patsubst %.c,%.o,$(wildcard $(1)))

parts := $(if $(filter yes,$(have_mpi)),mpi) $(if $(filter yes,$(have_hdf5)),hdf5)
libraries := lib/librill.so $(parts:%=lib/librill-%.so)
core := $(filter-out src/cli/% src/mpi/% src/io/hdf5/%,$(call objects,numa/*.c src/*/*.c src/*/*/*.c))
tool := $(filter-out src/cli/ranks_%,$(call objects,src/cli/*.c src/cli/*/*.c))
programs := $(basename $(notdir $(wildcard examples/*.c $(if $(CXX),examples/*.cpp)))) \
    by_hand core $(parts)

vpath %.c examples tests/install/project $(here)
vpath %.cpp examples

.PHONY: released recompiled
.SECONDARY:
released: $(programs:%=released/%) released/rill $(if $(filter mpi,$(parts)),released/rill-mpi) \
    $(if $(filter hdf5,$(parts)),samples)
recompiled: $(programs:%=recompiled/%)

%.o: %.c
	$(CC) -std=c11 $(optimize) -fPIC -fvisibility=hidden -ffp-contract=off $(OPENMP_CFLAGS) \
	    -D_GNU_SOURCE -DPACKAGE_VERSION='"$(release)"' $(if $(filter hdf5,$(parts)),-DHAVE_HDF5) \
	    -Iinclude -Isrc -I. $(CPPFLAGS) -c -o $@ $<

lib/librill.so: $(core)
lib/librill-mpi.so: $(call objects,src/mpi/*.c) lib/librill.so
lib/librill-hdf5.so: $(call objects,src/io/hdf5/*.c) lib/librill.so
$(libraries):
	mkdir -p lib
	$(CC) -shared $(OPENMP_CFLAGS) $(LDFLAGS) -Wl,-soname,$(@F).0 -o $@.0 $^ -Wl,--as-needed $(LIBS) -lm
	ln -sf $(@F).0 $@

# Writes HDF5 files for the tool to read.
samples: tests/hdf5/samples.o tests/hdf5/write.o
	$(CC) $(LDFLAGS) -o $@ $^ $(LIBS) -lm

# No program has a run path, so LD_LIBRARY_PATH chooses its libraries. CFLAGS brings in a
# sanitizer's runtime if today's libraries need one.
link = $(if $(wildcard examples/$(@F).cpp),$(CXX),$(CC)) $(CFLAGS) $(OPENMP_CFLAGS) $(LDFLAGS) \
    -o $@ $(filter %.o,$^) -L$(1) -Wl,--as-needed $(parts:%=-lrill-%) -lrill $(LIBS) -lm

released/rill: $(tool) src/cli/ranks_one.o $(libraries)
	mkdir -p $(@D) && $(call link,lib)
released/rill-mpi: $(tool) src/cli/ranks_mpi.o $(libraries)
	mkdir -p $(@D) && $(call link,lib)

# $(call programs_in,FOLDER,HEADERS,LIBRARIES)
as_a_user = -O2 -Wall -Wextra -Werror -ffp-contract=off -D_GNU_SOURCE $(OPENMP_CFLAGS)
define programs_in
$(1)/%.o: %.c
	mkdir -p $(1) && $(CC) -std=c11 $(as_a_user) -I$(2) $(CPPFLAGS) -c -o $$@ $$<
$(1)/%.o: %.cpp
	mkdir -p $(1) && $(CXX) -std=c++17 $(as_a_user) -I$(2) $(CPPFLAGS) -c -o $$@ $$<
$(programs:%=$(1)/%): %: %.o | $(libraries)
	$$(call link,$(3))
endef
$(eval $(call programs_in,released,include,lib))
$(eval $(call programs_in,recompiled,$(today_include),$(today)/.libs))
