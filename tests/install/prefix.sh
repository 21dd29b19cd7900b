#!/bin/sh
# Usage: prefix.sh BUILD-FOLDER PREFIX [CONFIGURE-ARGUMENT...]
# Builds against whichever of hwloc, HDF5 and netCDF are under PREFIX, runs the tests that use those,
# installs, and checks the installed copy, all without LD_LIBRARY_PATH.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
prefix=$(cd "$2" && pwd)
mkdir -p "$1"
cd "$1"
shift 2
unset MAKEFLAGS MFLAGS MAKELEVEL LD_LIBRARY_PATH

for name in hwloc hdf5 netcdf; do
    if [ -f "$prefix/include/$name.h" ]; then set -- "--with-$name=$prefix" "$@"; fi
done
"$root/configure" -q --disable-dependency-tracking --prefix="$PWD/installed" CFLAGS=-O1 "$@"
make -s clean >/dev/null
rm -rf installed
make -s -j"${JOBS:-$(nproc)}" install >/dev/null
make -s installcheck

# Only the programs of these tests are built.
ours='^tests/(hdf5|netcdf|numa)/|/(hdf5|netcdf)(\.log)?$'
programs=$(make -s list-test-programs | tr ' ' '\n' | grep -E "$ours" | tr '\n' ' ')
logs=$(make -s list-test-logs | tr ' ' '\n' | grep -E "$ours" | tr '\n' ' ')
# shellcheck disable=SC2086 # A list of words.
make -s -j"${JOBS:-$(nproc)}" $programs >/dev/null
VERBOSE=yes make -s check-TESTS check_PROGRAMS= check_LTLIBRARIES= TEST_LOGS="$logs"
