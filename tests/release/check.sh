#!/bin/sh
# `make check-release`: builds each release in the file `releases` from the git history, and checks
# this build against it. It runs in the build folder, and make passes the settings.
# shellcheck disable=SC2154 # make sets them.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/install/common.sh
. "$here/../install/common.sh"
root=$(cd "$here/../.." && pwd)
unset MAKEFLAGS MFLAGS MAKELEVEL
jobs=-j${JOBS:-$(nproc)}

# find_commit COMMIT: a shallow clone may have to fetch it.
find_commit() {
    git -C "$root" cat-file -e "$1^{commit}" 2>/dev/null && return
    [ "$(git -C "$root" rev-parse --is-shallow-repository)" = true ] ||
        fail "commit $1 is not in this clone's history"
    echo "Fetching $1 into this shallow clone"
    GIT_TERMINAL_PROMPT=0 git -C "$root" fetch -q --depth=1 origin "$1" ||
        fail "this shallow clone lacks commit $1: run git fetch --unshallow"
}

# unpack COMMIT FOLDER: the folder appears whole, and keeps what is built in it for the next run.
unpack() {
    [ ! -d "$2" ] || return 0
    git -C "$root" archive -o "$work/source.tar" "$1"
    rm -rf "$2.part" && mkdir -p "$2.part"
    tar -xf "$work/source.tar" -C "$2.part"
    mv "$2.part" "$2"
}

for program in git abidiff abidw gnuplot; do
    command -v $program >/dev/null || fail "check-release needs $program (Debian: git, abigail-tools, gnuplot-nox)"
done
grep '^[^#]' "$here/releases" >"$work/releases" || fail 'no release is listed'
while read -r _ commit _ <&3; do find_commit "$commit"; done 3<"$work/releases"

[ "$have_mpi" = yes ] || echo 'skipped MPI: not built'
[ "$have_hdf5" = yes ] || echo 'skipped HDF5: not built'
[ -n "$CXX" ] || echo 'skipped C++: no C++17 compiler'

# Compressed text is noise, which as floats has NaNs and every magnitude.
seq 40000 | gzip -n >"$work/packed"
head -c 80000 "$work/packed" >"$work/noise.bin"

# -Og compiles as fast as -O0, and runs much faster.
optimize=-O2
[ -z "$QUICK" ] || optimize=-Og
export today="$PWD" today_include="$root/include" noise="$work/noise.bin" optimize
status=0
while read -r release commit versions <&3; do
    export release versions
    folder=releases/$commit$optimize
    unpack "$commit" "$folder"
    quietly make -C "$folder" -f "$here/build.mk" "$jobs" released
    for check in programs abi saved; do (cd "$folder" && "$here/$check.sh") || status=1; done
done 3<"$work/releases"
exit $status
