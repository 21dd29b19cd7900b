#!/bin/sh
# Under any `ulimit -v` at which it can start, the tool gives its usual result or blames memory.
set -eu
# shellcheck source=tests/support/tool.sh
. "${srcdir:-.}/tests/support/tool.sh"
export OMP_NUM_THREADS=4

# limited KIB ARGUMENT...
limited() (
    # shellcheck disable=SC3045 # dash has it.
    ulimit -v "$1"
    shift
    exec "$rill" "$@"
) >out 2>err

least=0 enough=1048576
# Sanitizers map terabytes.
limited $enough --version 2>/dev/null || exit 77
while [ $((enough - least)) -gt 64 ]; do
    middle=$(((least + enough) / 2))
    if limited $middle --version 2>/dev/null; then enough=$middle; else least=$middle; fi
done
# libomp aborts if it has no room to start.
if ldd "$rill" 2>/dev/null | grep -q libomp; then enough=$((enough + 4096)); fi

sweep() {
    "$rill" "$@" >usual 2>err
    for room in 100 300 700 1500 3000 5000 12000 30000 70000 200000; do
        got=0
        limited $((enough + room)) "$@" || got=$?
        if [ $got = 0 ] && cmp -s out usual; then continue; fi
        if [ $got = 1 ] && [ ! -s out ] && grep -q '^rill: .*memory' err; then continue; fi
        fail "rill $* with $room KiB to spare: status $got"
    done
}

sample noise.raw 1 300000
for command in stats hist top; do sweep $command --dtype i32 noise.raw; done
sweep quantile --at 0.5 --dtype i32 noise.raw
if [ -x "$build/tests/hdf5/samples" ]; then
    "$build/tests/hdf5/samples"
    sweep stats --dataset x packed.nc
fi
if [ -x "$build/tests/netcdf/samples" ]; then
    "$build/tests/netcdf/samples"
    sweep stats sst.nc
fi
[ "$failures" = 0 ]
