#!/bin/sh
# Usage: symbols.sh [FOLDER-OF-LIBRARIES]
# Each library defines all that its headers declare, and a shared one exports only rill_ names.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/install/common.sh
. "$here/common.sh"
folder=${1:-.libs}
include=$here/../../include/rill

# declared HEADER...
declared() {
    cat "$@" | tr '\n' ' ' | grep -o 'RILL_API [^(;]*[ *]rill_[a-z0-9_]*(' |
        sed -e 's/.*[ *]//' -e 's/($//' | sort -u
}

# check NAME
check() {
    [ -s "$work/$1" ] || fail "found no declarations for $1"
    for library in "$folder/$1.so" "$folder/$1.a"; do
        [ -f "$library" ] || continue
        case $library in
        *.so)
            nm -D --defined-only -P "$library" >"$work/symbols"
            if grep -v '^rill_' "$work/symbols"; then fail "$library exports those"; fi
            ;;
        *) nm -g --defined-only -P "$library" >"$work/symbols" ;;
        esac
        missing=$(cut -d ' ' -f 1 "$work/symbols" | sort -u | comm -13 - "$work/$1")
        [ -z "$missing" ] || fail "$library lacks: $missing"
        echo "${library##*/} has all $(wc -l <"$work/$1") public functions"
    done
}

[ -f "$folder/librill.so" ] || [ -f "$folder/librill.a" ] || fail "no librill in $folder"
declared "$include/mpi.h" >"$work/librill-mpi"
declared "$include/hdf5.h" >"$work/librill-hdf5"
declared "$include"/*.h | grep -vxF -f "$work/librill-mpi" -f "$work/librill-hdf5" >"$work/librill"
for name in librill librill-mpi librill-hdf5; do check $name; done
