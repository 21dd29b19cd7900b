#!/bin/sh
# `make installcheck`: uses the installed copy as a user would. make passes the settings.
# shellcheck disable=SC2046,SC2086,SC2154 # Lists of words, in variables that make sets.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/install/common.sh
. "$here/common.sh"
unset MAKEFLAGS MFLAGS MAKELEVEL
export PKG_CONFIG_PATH="$libdir/pkgconfig"
cd "$work"
use_local_mpi

parts=core languages=c forms=
if [ "$have_mpi" = yes ]; then parts="$parts mpi"; else echo 'skipped MPI: not built'; fi
if [ "$have_hdf5" = yes ]; then parts="$parts hdf5"; else echo 'skipped HDF5: not built'; fi
if [ "$have_netcdf" = yes ]; then parts="$parts netcdf"; else echo 'skipped netCDF: not built'; fi
if [ -n "$CXX" ]; then languages='c c++'; else echo 'skipped C++: no C++17 compiler'; fi
if [ "$enable_shared" = yes ]; then forms=shared; else echo 'skipped shared linking: not built'; fi
if [ "$enable_static" = yes ]; then forms="$forms static"; else echo 'skipped static linking: not built'; fi

: "${FC:=gfortran}" "${MPIFC:=mpifort}"
fortran_parts=
if command -v "${FC%% *}" >/dev/null; then fortran_parts=core; else echo "skipped Fortran: no $FC"; fi
if [ -n "$fortran_parts" ] && [ "$enable_shared" = no ] && $CC --version | grep -q clang &&
    $FC --version | grep -q '^GNU'; then
    echo "skipped Fortran: $FC would link another OpenMP runtime than the archives need"
    fortran_parts=
fi
if [ -n "$fortran_parts" ] && [ "$have_mpi" = yes ]; then
    if command -v "${MPIFC%% *}" >/dev/null; then fortran_parts='core mpi'; else echo "skipped rill_mpi: no $MPIFC"; fi
fi

# run PROGRAM PART FORM
run() {
    linked=static
    if readelf -d "$1" | grep -q 'NEEDED.*librill'; then linked=shared; fi
    [ $linked = "$3" ] || fail "$1 is linked $linked"
    if [ "$2" = mpi ]; then quietly mpirun -np 2 --bind-to none "$1"; else quietly "$1"; fi
}

# has_archives PART: whether configure could link all that it needs under -static.
has_archives() {
    [ -n "$HWLOC_ARCHIVES" ] || return
    case $1,$have_hdf5 in
    mpi,*) [ -n "$MPI_ARCHIVES" ] ;;
    hdf5,*) [ -n "$HDF5_ARCHIVES" ] && [ -n "$DEFLATE_ARCHIVES" ] ;;
    netcdf,yes) [ -n "$NETCDF_ARCHIVES" ] && has_archives hdf5 ;;
    netcdf,no) [ -n "$NETCDF_ARCHIVES" ] ;;
    esac
}

# through_pkg_config PART LANGUAGE FORM
through_pkg_config() {
    package=rill-$1 archives="-lrill-$1 -lrill" compile="$CC -std=c11 $CFLAGS"
    if [ "$1" = core ]; then package=rill archives=-lrill; fi
    if [ "$1,$have_hdf5" = netcdf,yes ]; then archives="$archives -lrill-hdf5"; fi
    if [ "$2" = c++ ]; then compile="$CXX -std=c++17 $CXXFLAGS"; fi
    quietly $compile $($PKG_CONFIG --cflags $package) -x "$2" -c "$here/project/$1.c" -o "$1.o"
    link="$compile $1.o -o $1 $LDFLAGS"
    private=$($PKG_CONFIG --static --libs $package)
    if [ "$3" = static ] && [ "$enable_shared" = yes ]; then
        # All of each archive goes in, so a member that is lost or there twice fails the link.
        quietly $link -Wl,-Bstatic,--whole-archive $archives \
            -Wl,--no-whole-archive,-Bdynamic,--as-needed $private
        run "./$1" "$1" static
        quietly $link -Wl,-Bstatic $private -Wl,-Bdynamic
    else
        quietly $link $($PKG_CONFIG --libs $package) -Wl,-rpath,$libdir
    fi
    run "./$1" "$1" "$3"
    echo "ok: $package from $2, $3, through pkg-config"
    if [ "$3,$2" != static,c ]; then return; fi
    if has_archives "$1"; then
        quietly $link -static $private
        run "./$1" "$1" static
        echo "ok: $package under -static, through pkg-config"
    else
        echo "skipped $package under -static: a library that it needs does not link so"
    fi
}

# fortran_through_pkg_config PART FORM
fortran_through_pkg_config() {
    package=rill compile=$FC sources=$($PKG_CONFIG --variable=fortran_source rill)
    if [ "$1" = mpi ]; then
        package=rill-mpi compile=$MPIFC sources=$($PKG_CONFIG --variable=fortran_source rill rill-mpi)
    fi
    quietly $compile $sources "$here/project/$1.f90" -o "$1" $LDFLAGS $($PKG_CONFIG --libs $package) \
        -Wl,-rpath,$libdir
    run "./$1" "$1" "$2"
    echo "ok: $package from Fortran, $2, through pkg-config"
}

# through_cmake FORM
through_cmake() {
    static=OFF
    if [ "$1" = static ] && [ "$enable_shared" = yes ]; then static=ON; fi
    quietly cmake -S "$here/project" -B "$1" -Drill_DIR="$libdir/cmake/rill" -DVERSION="$VERSION" \
        -Drill_USE_STATIC_LIBS=$static -DPARTS="$(echo $parts | tr ' ' ';')" -DWITH_CXX="${CXX:+ON}" \
        -DFORTRAN_PARTS="$(echo $fortran_parts | tr ' ' ';')" -DCMAKE_Fortran_COMPILER="${FC%% *}"
    quietly cmake --build "$1"
    for part in $parts; do
        for language in $languages; do run "$1/$part-$language" $part "$1"; done
    done
    for part in $fortran_parts; do run "$1/$part-fortran" $part "$1"; done
    echo "ok: $parts from $languages${fortran_parts:+, and $fortran_parts from Fortran}, $1, through CMake"
    if [ "$1" = static ] && has_archives core; then
        quietly cmake -S "$here/project" -B all-static -Drill_DIR="$libdir/cmake/rill" -DPARTS=core \
            -DVERSION="$VERSION" -Drill_USE_STATIC_LIBS=ON -DCMAKE_EXE_LINKER_FLAGS=-static
        quietly cmake --build all-static
        run all-static/core-c core static
        echo 'ok: core under -static, through CMake'
    fi
}

summarises "$bindir/rill"
summarises env PATH="$bindir:$PATH" bash "$slurmdir/node.sbatch"
if [ "$have_mpi" = yes ]; then summarises env PATH="$bindir:$PATH" bash "$slurmdir/mpi.sbatch"; fi
[ -s "$mandir/man1/rill.1" ] || fail 'no man page'
echo 'ok: the tool'
"$here/symbols.sh" "$libdir"

if command -v tclsh >/dev/null; then
    quietly tclsh "$here/project/module.tcl" "$modulefiledir/$VERSION"
    echo 'ok: the modulefile'
else
    echo 'skipped the modulefile: no tclsh'
fi

for form in $forms; do
    if [ -n "$PKG_CONFIG" ]; then
        quietly $PKG_CONFIG --exact-version="$VERSION" rill
        for part in $parts; do
            for language in $languages; do through_pkg_config $part $language $form; done
        done
        for part in $fortran_parts; do fortran_through_pkg_config $part $form; done
    else
        echo "skipped pkg-config, $form: no pkg-config"
    fi
    if command -v cmake >/dev/null; then through_cmake $form; else echo "skipped CMake, $form: no cmake"; fi
    # The modules take seconds to compile, so they get the first form alone.
    fortran_parts=
done
