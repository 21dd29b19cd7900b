#!/bin/sh
# ls, --offset, hist --log and positions. Runs in the build folder.
set -eu
# shellcheck source=tests/tool/common.sh
. "${srcdir:-.}/tests/tool/common.sh"

npy a.npy "'|u1'" '(2, 3)' '\01\02\0144\04\0\012'
npy one.npy "'|u1'" '()' '\0310'
npy none.npy "'|u1'" '(0, 4)' ''
npy table.npy "[('a', '|u1'), ('b', '|i1')]" '(1,)' '\01\0377'
printf 'head\001\002\003\004' >raw

expect 0 '  u8  (2, 3)' ls a.npy
expect 0 '  records  (1)  fields: a, b' ls table.npy
expect 0 '  i16  (2)' ls --dtype i16 --offset 4 raw
gives 1 '{"files": [{"path": "a.npy", "format": "npy", "variables": [{"name": "", "type": "u8", "decoded_type": "u8", "dimensions": [null, null], "shape": [2, 3], "units": null, "fields": []}]}]}' \
    'absent: cannot be opened' ls --json absent a.npy
expect 0 '.npy, and raw' --help
expect 0 '.npy, and raw' stats --help

expect 0 '"count": 8, "missing": 0, "sum": 20,' stats --json --dtype uint8 --offset 4 raw raw
expect 0 '"count": 0,' stats --json --dtype uint8 --offset 8 raw
expect 1 'fewer than the offset' stats --dtype uint8 --offset 9 raw
expect 2 'needs --dtype' stats --offset 4 raw
for offset in '' -1 4k 1.5 99999999999999999999; do
    expect 2 '--offset takes' stats --dtype uint8 --offset "$offset" raw
done
expect 2 'needs --dataset' stats --skip-absent a.npy
expect 2 '--dataset does not apply' stats --dataset v a.npy
expect 2 '--dataset does not apply' stats --dataset v --skip-absent a.npy
for word in --s --sl; do expect 0 '"values": [2.0]' quantile --json --at 0.5 $word 0 a.npy; done

expect 0 '{"edges": [1.0, 10.0, 100.0], "counts": [3, 2], "below": 1, "above": 0,' hist --json --log --bins 2 a.npy
expect 0 '"edges": [0.02, 0.2, 2.0, 20.0], "counts": [0, 1, 3], "below": 1, "above": 1,' \
    hist --json --log --bins 3 --range 0.02:20 a.npy
expect 0 '"edges": [100.0, 200.0, 400.0]' hist --json --log --bins 2 one.npy
expect 0 '"edges": [1.0, 10.0]' hist --json --log --bins 1 none.npy
for range in 0:5 -1: :0; do expect 2 'above 0' hist --log --range $range a.npy; done
expect 2 'do not all differ' hist --log --range 1:1.0000000000000004 a.npy

odd=$(printf 'a "%%41\033\f\377\n.npy')
cp a.npy "$odd"
expect 0 '"argmin_file": "a.npy", "argmin_file_number": 1, "argmin_coordinates": [1, 1], "argmax_file": "one.npy", "argmax_file_number": 3, "argmax_coordinates": []}' \
    stats --json none.npy ./a.npy none.npy one.npy
expect 0 '"files": ["a \u0022%41\u001b\u000c\ufffd\u000a.npy"], "file_numbers": [0], "coordinates": [[1, 2]]}' \
    top --json --count 1 --slice 1 "$odd"
expect 0 'a "%41\x1b\x0c\xff\x0a.npy: npy' ls "$odd"
expect 1 'x1b\x0c\xff\x0a.npy-not: cannot' stats "$odd-not"

# merges ARGUMENT...
merges() {
    for k in 0 1; do "$rill" "$@" --shard $k/2 --save part$k; done
    "$rill" "$@" --json >want
    { "$rill" merge --json part1 part0 >out 2>err && cmp want out; } || fail "the merge of $*"
}
merges top one.npy none.npy "$odd"
merges hist --log --bins 7 a.npy
"$rill" hist --bins 7 a.npy --shard 0/2 --save part0
expect 1 'another job' merge part0 part1
merges stats --dtype uint8 --offset 4 raw
"$rill" stats --dtype uint8 --offset 2 --slice 2: raw --shard 0/2 --save part0
expect 1 'another job' merge part0 part1

# on_terminal WORDS
on_terminal() {
    RILL=$rill script -qec "$1" /dev/null >out 2>err </dev/null
}
if on_terminal true; then
    { on_terminal "\"\$RILL\" top a.npy" && has out '2  a.npy[0, 2]'; } || fail 'places in top'
    { on_terminal "\"\$RILL\" stats a.npy" && has out 'argmax_place     a.npy[0, 2]'; } || fail 'places in stats'
else
    echo 'skipped the places in tables: script cannot make a terminal'
fi
[ $failures = 0 ]
