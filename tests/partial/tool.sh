#!/bin/sh
# Job arrays as a user runs them: --shard, --save and rill merge. Runs in the build folder.
set -eu
# shellcheck source=tests/support/tool.sh
. "${srcdir:-.}/tests/support/tool.sh"

# save PREFIX SHARDS ARGUMENT...
save() {
    prefix=$1 shards=$2
    shift 2
    for k in $(seq 0 $((shards - 1))); do
        "$rill" "$@" --shard "$k/$shards" --save "$prefix$k" --threads $((k + 1)) >out
        [ ! -s out ] || fail "--save printed a result"
    done
}

# agrees SHARDS ARGUMENT...
agrees() {
    rm -f part*
    save part "$@"
    shift
    for json in '' --json; do
        "$rill" "$@" $json >want
        # shellcheck disable=SC2046 # Backwards, as order must not matter.
        { "$rill" merge $json $(printf '%s\n' part* | sort -r) >out 2>err && cmp want out; } ||
            fail "merge of $*"
    done
}

sample a.bin 1 20000
sample b.bin 2 3
for n in 1 3; do
    agrees $n stats --dtype f32 a.bin b.bin
    agrees $n hist --dtype f32 --bins 7 a.bin b.bin
    agrees $n top --dtype uint8 --count 300 a.bin b.bin
done
agrees 5 stats --dtype '>i4' b.bin
agrees 4 hist --dtype i16 --range -900: --where :20000 a.bin
agrees 4 top --dtype f32 --smallest --slice -9:5:-7 a.bin
{
    printf '\223NUMPY\001\000\166\000%-117s\n' "{'descr': '|u1', 'fortran_order': True, 'shape': (250, 320), }"
    cat a.bin
} >fortran.npy
agrees 3 top --count 999 fortran.npy
agrees 3 stats --slice 3:,::2 fortran.npy

save p 3 stats --dtype f32 a.bin
expect 1 'shard 1' merge p0 p2
cp p1 again
expect 1 'again' merge p0 p1 p2 again
head -c 150 p1 >short
expect 1 'short: ' merge p0 short p2
{ head -c 140 p1 && printf '\377' && tail -c +142 p1; } >flipped
expect 1 'flipped: ' merge p0 flipped p2
expect 1 'a.bin: ' merge a.bin p1 p2
expect 1 'absent: ' merge p0 absent p2
mkdir copy rerun
cp a.bin copy
"$rill" stats --dtype f32 copy/a.bin --shard 1/3 --save copied
expect 0 count merge p0 copied p2
sample rerun/a.bin 3 20000
for other in 'stats --dtype f32 rerun/a.bin' 'stats --dtype i32 a.bin' 'stats --dtype f32 --where 0: a.bin' \
    'top --dtype f32 a.bin'; do
    # shellcheck disable=SC2086 # A list of words.
    "$rill" $other --shard 1/3 --save foreign
    expect 1 'foreign' merge p0 foreign p2
done

expect 0 '"count": 1,' stats --json --dtype i32 --shard 2/3 b.bin
for shard in 3/3 -1/3 1 1/ /3 0/0 1/2x 1/99999999999999999999; do
    expect 2 '--shard takes K/N' stats --dtype f32 --shard "$shard" a.bin
done
expect 2 "unknown option '--shard'" quantile --shard 0/2 a.bin
expect 2 "would overwrite 'a.bin'" stats --dtype f32 --save a.bin b.bin
expect 1 'nowhere/p' stats --dtype f32 --save nowhere/p a.bin

# A write that fails leaves the part that was there, and nothing else.
mkdir full
cp p0 full/p
if (ulimit -f 1 && "$rill" top --dtype f32 --count 999 --save full/p a.bin 2>err) ||
    ! cmp p0 full/p || [ "$(ls -A full)" != p ]; then
    fail 'a failed write left a trace'
fi

fixtures=$source/tests/partial/fixtures
expect 0 '{"count": 3, "missing": 1, "sum": 4.5, "mean": 1.5,' merge --json "$fixtures/v1-stats.part"
expect 0 '{"edges": [-2.0, 1.5, 5.0], "counts": [1, 2], "below": 0, "above": 0, "missing": 1}' \
    merge --json "$fixtures/v1-hist.part"
expect 0 '{"values": [-2.0, 1.5], "positions": [2, 0]}' merge --json "$fixtures/v1-top.part"
expect 1 'saved by another program' merge "$fixtures/v1-0.part" "$fixtures/v1-1.part"
[ $failures = 0 ]
