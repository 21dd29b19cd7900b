#!/bin/sh
# The tool on HDF5 and netCDF-4 files. Runs in the build folder.
set -eu
rill=$PWD/rill
samples=$PWD/tests/hdf5/samples
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
"$samples"
failures=0

fail() {
    printf 'FAIL: %s\n' "$*"
    cat out err
    failures=$((failures + 1))
}

holds() {
    if [ -z "$2" ]; then [ ! -s "$1" ]; else grep -qF -- "$2" "$1"; fi
}

# expect STATUS OUT ERR ARGUMENT...: each stream holds its words, or is empty if there are none.
# Standard error has one line at most, so libhdf5 has printed nothing.
expect() {
    want=$1 said=$2 told=$3 got=0
    shift 3
    "$rill" "$@" >out 2>err || got=$?
    if [ "$got" != "$want" ] || ! holds out "$said" || ! holds err "$told" ||
        [ "$(wc -l <err)" -gt 1 ]; then
        fail "rill $*: status $got; wanted $want and: $said $told"
    fi
}

expect 0 '"count": 2, "missing": 1, "sum": 220.0, "mean": 110.0' \
    '[fill value] [scale and offset]; --no-decode' stats --json packed.nc
expect 0 '"count": 3, "missing": 0, "sum": -959,' '' stats --json --no-decode packed.nc
expect 0 '"sum": 6.0,' '' stats --json --dataset x packed.nc
expect 0 '"sum": 261,' 'passed over a CF attribute' stats --json --dataset /run/t several.h5
expect 0 '"values": [115.0, 115.0, 105.0], "positions": [2, 5, 0]' CF top --json --count 3 packed.nc packed.nc
expect 0 '"values": [105.0], "positions": [0]' CF top --json --slice 1::-1 packed.nc
expect 0 '"values": [110.0]' CF quantile --json --at 0.5 packed.nc
for file in ints.h5 floats.h5; do
    expect 0 '"count": 53400, "missing": 6600, "sum": 2398800' CF stats --json $file
    expect 0 '"counts": [26400, 27000], "below": 0, "above": 0, "missing": 6600' CF hist --json --bins 2 $file
    expect 0 '"values": [0.0, 45.0, 89.0]' CF quantile --json --at 0,0.5,1 $file
done

expect 1 '' 'several.h5: has several datasets; name one of: names, run/t' stats several.h5
expect 1 '' "has no dataset 'w'; it has: v, x" stats --dataset w packed.nc
expect 1 '' 'several.h5: holds strings' stats --dataset names several.h5
expect 1 '' "filtered.h5: needs the filter 'tally' (number 300)" stats --no-decode --threads 3 filtered.h5
head -c 3000 ints.h5 >cut.h5
expect 1 '' 'cut.h5: cannot be opened as HDF5 or netCDF-4: truncated' stats cut.h5

export MALLOC_PERTURB_=1 # so that memory left unset is not 0
expect 0 '"count": 1000, "missing": 0, "sum": 0,' '' stats --json unwritten.h5
for file in block512.h5 block4096.h5; do
    expect 0 '"count": 3, "missing": 0, "sum": 7,' '' stats --json $file
    expect 1 '' "$file: is an HDF5" stats --dtype uint8 $file
done
expect 0 '"sum": 261,' '' stats --json --no-decode --dataset good links.h5
expect 1 '' "'broken' links to 'v' in moved.h5" stats --dataset broken links.h5
expect 1 '' "has no dataset 'w'" stats --dataset w links.h5
expect 1 '' "has no dataset 'soft': it links to '/no/where'" stats --dataset soft links.h5
expect 1 '' 'name one of its links' stats links.h5

# merges ARGUMENT...: three shards give what one run gives
merges() {
    "$rill" "$@" --json >whole 2>err || fail "rill $*"
    for k in 0 1 2; do
        "$rill" "$@" --shard $k/3 --save part$k >out 2>err || fail "shard $k of rill $*"
    done
    "$rill" merge --json part2 part0 part1 >out 2>err || fail "the merge of rill $*"
    cmp -s whole out || fail "the merge of rill $* differs from $(cat whole)"
    rm -f part0 part1 part2
}

for file in ints.h5 floats.h5; do
    merges stats $file
    merges stats --slice '::-1, 3::2' $file $file
    merges hist --range 0:80 $file $file
    merges top --count 700 $file
done
merges stats packed.nc

[ "$failures" = 0 ]
