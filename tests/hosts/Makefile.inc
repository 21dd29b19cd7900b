check_PROGRAMS += %D%/hosts %D%/fast_math
TESTS += %D%/hosts %D%/fast_math %D%/output.sh
EXTRA_DIST += %D%/output.sh

%C%_hosts_LDADD = tests/property/librecipes.la tests/libharness.la -ldl
%C%_hosts_LDFLAGS = -Wl,--wrap=pread
%C%_hosts_SOURCES = \
    %D%/battery.c %D%/battery.h \
    %D%/build.h \
    %D%/forks.c %D%/child.c %D%/child.h \
    %D%/lineage.c \
    %D%/modes.c %D%/meddle.c %D%/meddle.h \
    %D%/pipelines.c %D%/pipelines.h \
    %D%/reading.c %D%/mishap.c %D%/mishap.h \
    %D%/stacks.c \
    %D%/threads.c \
    tests/io/compare.c tests/io/fixture.c

# Linking with the flag is what switches on flush-to-zero.
%C%_fast_math_CFLAGS = $(AM_CFLAGS) -ffast-math
%C%_fast_math_LDADD = tests/libharness.la
%C%_fast_math_SOURCES = %D%/fast_math.c %D%/battery.c %D%/battery.h tests/io/compare.c tests/io/fixture.c

if HAVE_HDF5
check_PROGRAMS += %D%/hdf5
TESTS += %D%/hdf5
endif
%C%_hdf5_CPPFLAGS = $(librill_hdf5_la_CPPFLAGS)
%C%_hdf5_LDADD = tests/hdf5/libwatched.la tests/libharness.la $(HDF5_LIBS) $(DEFLATE_LIBS)
%C%_hdf5_SOURCES = %D%/hdf5.c %D%/child.c %D%/meddle.c %D%/mishap.c \
    tests/hdf5/watch.c tests/hdf5/write.c tests/io/compare.c tests/io/fixture.c
