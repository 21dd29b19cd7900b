#!/bin/sh
# Usage: symbols.sh [FOLDER-OF-LIBRARIES]
# Each library exports just what its NAME.symbols lists, and its headers declare just that. Programs
# depend on every line of those lists: add to them, and never remove.
set -eu
export LC_ALL=C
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

# exported LIBRARY: of an archive, what a shared library made of it would export.
exported() {
    case $1 in
    *.so) nm -D --defined-only -P "$1" | cut -d ' ' -f 1 ;;
    *) readelf -sW "$1" | awk '$5 != "LOCAL" && $6 == "DEFAULT" && !/ UND / && $NF ~ /^rill_/ { print $NF }' ;;
    esac | sort -u
}

# check NAME
check() {
    list=$here/$1.symbols
    grep -v '^rill_private_' "$list" | diff - "$work/$1" || fail "$1.symbols (<) and the headers (>) differ"
    for library in "$folder/$1.so" "$folder/$1.a"; do
        [ -f "$library" ] || continue
        exported "$library" | diff "$list" - || fail "$1.symbols (<) and $library (>) differ"
        echo "${library##*/} exports its $(wc -l <"$list") functions"
    done
}

[ -f "$folder/librill.so" ] || [ -f "$folder/librill.a" ] || fail "no librill in $folder"
for part in mpi hdf5 netcdf; do
    declared "$include/$part.h" | tee -a "$work/optional" >"$work/librill-$part"
    check librill-$part
done
declared "$include"/*.h | grep -vxF -f "$work/optional" >"$work/librill"
check librill
