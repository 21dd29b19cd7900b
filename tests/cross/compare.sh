#!/bin/sh
# Usage: tests/cross/compare.sh PROGRAM FOLDER
# Builds rill for aarch64 in FOLDER, and checks under qemu-user that tests/cross/results prints there
# what PROGRAM, this machine's build of it, prints here.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
target=aarch64-linux-gnu

die() {
    echo "check-aarch64: $*" >&2
    exit 1
}

for tool in $target-gcc qemu-aarch64; do
    command -v "$tool" >/dev/null ||
        die "needs $tool (Debian: gcc-$target, libc6-dev-arm64-cross, qemu-user)"
done
mkdir -p "$2"
export OMP_WAIT_POLICY=passive
"$1" >"$2/here.txt" || die "failed on this machine: $(tail -n 1 "$2/here.txt")"
cd "$2"

[ -d hwloc ] || "$root/tests/cross/fetch.sh" hwloc
headers=$PWD/hwloc/usr/include
libraries=$PWD/hwloc/usr/lib/$target
# What an enclosing make was told must not override these settings.
unset MAKEFLAGS MFLAGS MAKELEVEL
[ -f Makefile ] || "$root/configure" -q --build="$("$root/build-aux/config.guess")" --host=$target \
    --disable-shared --without-mpi --without-hdf5 --without-netcdf \
    CC=$target-gcc CFLAGS=-O2 CPPFLAGS= \
    LDFLAGS="-Wl,-rpath-link,$libraries" HWLOC_CFLAGS="-I$headers -I$headers/$target" \
    HWLOC_LIBS="-L$libraries -lhwloc"
make -s -j"${JOBS:-$(nproc)}" tests/cross/results

qemu-aarch64 -L /usr/$target -E LD_LIBRARY_PATH="$libraries" -U RILL_ISA tests/cross/results \
    >there.txt || die "failed on aarch64: $(tail -n 1 there.txt)"
diff here.txt there.txt >differences.txt || {
    head -n 40 differences.txt
    die "$(grep -c '^>' differences.txt) results differ; see $PWD/differences.txt"
}
echo "check-aarch64: $(wc -l <there.txt) results have the same bits"
