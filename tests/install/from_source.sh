#!/bin/sh
# Usage: from_source.sh TARBALL
# Installs from the tarball, as a packager on a bare machine would, and from a git URL. Then it
# deletes the source and runs the tool.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/install/common.sh
. "$here/common.sh"
tarball=$(readlink -f "$1")
root=$(cd "$here/../.." && pwd)
unset MAKEFLAGS MFLAGS MAKELEVEL CXX
jobs=-j${JOBS:-$(nproc)}

# Fills $work/bin with every program on the PATH but Autotools, C++ compilers, CMake and Doxygen,
# and $work/broken with headers that make libraries seem absent.
make_bare_machine() {
    mkdir -p "$work/bin" "$work/broken/CUnit"
    echo "$PATH" | tr : '\n' | while read -r folder; do
        # A name that an earlier folder had is refused, as it should be.
        ln -s "$folder"/* "$work/bin" 2>/dev/null || true
    done
    (cd "$work/bin" && rm -f auto* aclocal* libtool* m4 cmake doxygen ./*++*)
    for header in CUnit/CUnit.h mpfr.h mpi.h hdf5.h netcdf.h; do
        echo '#error absent' >"$work/broken/$header"
    done
    printf '#!/bin/sh\necho "$*" >>"%s"\nexec %s "$@"\n' "$work/calls" "${CC:-cc}" >"$work/logging-cc"
    chmod +x "$work/logging-cc"
}

from_tarball() (
    prefix=$work/from-tarball
    make_bare_machine
    mkdir -p "$work/source/build"
    tar -xzf "$tarball" -C "$work/source" --strip-components=1
    cd "$work/source/build"
    PATH=$work/bin
    for option in mpi hdf5 netcdf; do
        refused "--with-$option was given" ../configure --with-$option \
            CPPFLAGS="-I$work/broken" MPI_CFLAGS=-DNONE HDF5_CFLAGS=-DNONE HDF5_LIBS=-lm
    done
    quietly ../configure --prefix="$prefix" --libdir="$prefix/other/lib64" --without-mpi \
        --without-hdf5 --without-netcdf \
        CC="$work/logging-cc" CPPFLAGS="-I$work/broken" CFLAGS=-Og LDFLAGS=-Wl,-z,now
    : >"$work/calls"
    quietly make "$jobs" install DESTDIR="$work/stage"
    grep -q -- ' -c ' "$work/calls" || fail 'CC was not used'
    if grep -- ' -c ' "$work/calls" | grep -v -- ' -Og '; then fail 'those lack CFLAGS'; fi
    [ ! -e "$prefix" ] || fail 'DESTDIR was passed over'
    mv "$work/stage$prefix" "$prefix"
    for file in bin/rill other/lib64/librill.so; do
        readelf -d "$prefix/$file" | grep -q BIND_NOW || fail "$file lacks LDFLAGS"
    done
    [ ! -e "$prefix/lib" ] || fail '--libdir was passed over'
    [ -s "$prefix/share/man/man3/rill_sum_f64.3" ] || fail 'no man pages of the API'
    [ -s "$prefix/share/doc/rill/reference/index.html" ] || fail 'no HTML reference'
    if find "$prefix" -name man3 -prune -o -name reference -prune -o \
        -name '*mpi*' -o -name '*hdf5*' -o -name '*netcdf*' |
        grep -F -e rill-mpi -e hdf5. -e netcdf.; then
        fail 'those were not asked for'
    fi
    make -s installcheck
)

from_git() (
    quietly git clone "file://$root" "$work/source"
    cd "$work/source"
    quietly autoreconf -i
    quietly ./configure --prefix="$work/from-git" --disable-shared CFLAGS=-Og
    quietly make "$jobs" install
    make -s installcheck
)

for origin in tarball git; do
    if [ $origin = git ] && [ ! -e "$root/.git" ]; then
        echo 'skipped the git URL: this is not a clone'
        continue
    fi
    from_$origin
    rm -rf "$work/source"
    summarises "$work/from-$origin/bin/rill"
    echo "ok: installed from $origin, with the source deleted"
done
