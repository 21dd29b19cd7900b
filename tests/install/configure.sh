#!/bin/sh
# Builds and installs a miniature of rill by the real rules, as on a cluster: the compiler has
# fast-math on by default, no library is on the loader's path, and HDF5 is a parallel build.
# shellcheck disable=SC2046,SC2086 # Lists of words.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/install/common.sh
. "$here/common.sh"
root=$here/../..
if [ -f "$root/config.status" ] || ! command -v pkg-config >/dev/null; then
    echo 'skipped: this needs pkg-config, and a source folder that is not the build folder'
    exit 77
fi
unset MAKEFLAGS MFLAGS MAKELEVEL CFLAGS CPPFLAGS LDFLAGS LIBS MPI_CFLAGS MPI_LIBS CONFIG_SITE
cd "$work"

# library FOLDER NAME FUNCTION BODY [FLAG...]: both forms, and a header. It has no run path.
library() {
    folder=$work/$1 name=$2
    mkdir -p "$folder" "$folder/../include"
    echo "int $3(void);" >>"$folder/../include/$name.h"
    echo "int $3(void) { $4; }" >"$name.c"
    shift 4
    quietly cc -fPIC -c "$name.c"
    quietly cc -shared -Wl,-soname,"lib$name.so.999" -o "$folder/lib$name.so.999" "$name.o" -L"$folder" "$@"
    ln -s "lib$name.so.999" "$folder/lib$name.so"
    ar rcs "$folder/lib$name.a" "$name.o"
}

# hwloc is found through pkg-config. HDF5's folder has libdeflate, and netCDF has no archive.
library hwloc/lib devices devices 'return 1'
library hwloc/lib hwloc hwloc_get_api_version 'int devices(void); return devices()' -ldevices
echo '#define HWLOC_API_VERSION 0x20500' >>hwloc/include/hwloc.h
printf '%s\n' 'Name: hwloc' 'Description: hwloc' 'Version: 2.5' "Cflags: -I$work/hwloc/include" \
    "Libs: -L$work/hwloc/lib -lhwloc" 'Libs.private: -ldevices' >hwloc/hwloc.pc
library mpi/lib mpi MPI_Finalize 'return 0'
printf '#!/bin/sh\necho cc -I%s/include -L%s/lib -lmpi\n' "$work/mpi" "$work/mpi" >mpicc
chmod +x mpicc
library hdf5/lib64 deflate libdeflate_alloc_decompressor 'return 20'
mv hdf5/include/deflate.h hdf5/include/libdeflate.h
library hdf5/lib64 hdf5 H5open 'int MPI_Finalize(void); return 300 + MPI_Finalize()' -Lmpi/lib -lmpi
printf '#include <mpi.h>\n#ifdef OPEN_MPI\n#error another MPI\n#endif\n' >>hdf5/include/hdf5.h
library netcdf/lib netcdf nc_inq_libvers 'return 4000'
rm netcdf/lib/libnetcdf.a
# These are not the ones that were asked for.
for header in hdf5.h netcdf.h; do echo '#error beside hwloc' >hwloc/include/$header; done
compiler=clang
clang -fopenmp -include omp.h -o alone "$here/miniature.c" 2>/dev/null || compiler='cc'
wrap_compiler cc $compiler '-O2 -ffast-math'

mkdir build
cd build
quietly "$root/configure" --disable-dependency-tracking --prefix="$work/rill" --without-mpi \
    --with-hdf5=../hdf5 --with-netcdf="$work/netcdf" --without-java --without-tbb --without-highway \
    CC="$work/cc" CXX=no MPICC="$work/mpicc" PKG_CONFIG_PATH="$work/hwloc"
for part in 1 2 3 4; do printf '#define PART %s\n#include "%s"\n' $part "$here/miniature.c" >part$part.c; done
printf '#include <hdf5.h>\n#include <netcdf.h>\n' >formats.c
# shellcheck disable=SC2016 # For make to expand.
quietly make formats.lo AM_CPPFLAGS='$(librill_netcdf_la_CPPFLAGS)'
quietly make install CFLAGS='-Ofast -flto' LDFLAGS=-funsafe-math-optimizations \
    libcore_la_OBJECTS=part1.lo librill_hdf5_la_OBJECTS=part2.lo librill_netcdf_la_OBJECTS=part3.lo \
    rill_OBJECTS=part4.o

# works PROGRAM
works() {
    said=$("$1") || fail "$1 does not run"
    [ "$said" = '4321 strict' ] || fail "$1 printed: $said"
}
works ./rill
works "$work/rill/bin/rill"

export PKG_CONFIG_PATH="$work/rill/lib/pkgconfig"
quietly cc -o shared part4.c $(pkg-config --libs rill-netcdf) -Wl,-rpath,"$work/rill/lib"
works ./shared
quietly "$work/cc" -fno-fast-math -o static part4.c -Wl,-Bstatic $(pkg-config --static --libs rill-netcdf) -Wl,-Bdynamic
works ./static
if cc -static -o alone "$here/miniature.c" 2>/dev/null; then
    # clang's OpenMP runtime seldom has an archive, and the miniature does not use it.
    quietly cc -static -o all-static part4.c part3.c ../netcdf.c \
        $(pkg-config --static --libs rill-hdf5 | sed 's/-fopenmp//')
    works ./all-static
else
    echo 'skipped -static: the C library has no archive'
fi

wrap_compiler ../cc cc '' -ffinite-math-only
refused 'no NaN' make CC="$work/cc"
mkdir ../again
cd ../again
refused 'no NaN' "$root/configure" CC="$work/cc" CXX=no
