#!/bin/sh
# rill diff on .npy and raw files. Runs in the build folder.
set -eu
# shellcheck source=tests/tool/common.sh
. "${srcdir:-.}/tests/tool/common.sh"

# As float16: 1, 0, 3 and its variations.
npy base.npy "'>f2'" '(3,)' '\074\0\0\0\0102\0'
npy nan.npy "'>f2'" '(3,)' '\0176\0\0\0\0102\0'
npy other-nan.npy "'>f2'" '(3,)' '\0376\01\0\0\0102\0'
npy minus.npy "'>f2'" '(3,)' '\074\0\0200\0\0102\0'
npy inf.npy "'>f2'" '(3,)' '\074\0\0\0\0174\0'
npy ints.npy "'|i1'" '(3,)' '\01\0\03'
npy near.npy "'|u1'" '(3,)' '\01\01\04'
npy longer.npy "'|u1'" '(4,)' '\01\0\03\0'
npy row.npy "'|u1'" '(1, 3)' '\01\0\03'

gives 0 '' '' diff base.npy ints.npy
gives 0 '{"differences": [], "complete": true, "same": true}' '' diff --json nan.npy other-nan.npy
gives 1 '1 of 3 cells differs, first at [0]: 1.0 and nan' '' diff base.npy nan.npy
gives 1 'at [1]: 0.0 and -0.0; greatest difference 0.0, relative 0.0' '' diff base.npy minus.npy
gives 1 'at [1]: 0 and -0.0' '' diff ints.npy minus.npy
gives 1 'the shapes differ: [3] and [4]' '' diff base.npy longer.npy
gives 1 '"shapes": [[3], [1, 3]]' '' diff --json ints.npy row.npy
gives 1 '{"differences": [{"name": "", "field": null, "difference": "values", "cells": 3, "count": 2, "first_position": 1, "first_coordinates": [1], "first_values": [0.0, 1], "max_absolute": 1.0, "max_relative": 1.0}], "complete": true, "same": false}' \
    '' diff --json base.npy near.npy

gives 0 '' '' diff --tolerance 0 base.npy minus.npy
gives 0 '' '' diff --tolerance '0, 1' base.npy near.npy
gives 0 '' '' diff --tolerance 0.1 inf.npy inf.npy
gives 1 '1 of 3' '' diff --tolerance 0.25 base.npy near.npy
gives 1 '2 of 3' '' diff --tolerance 0.24,0.01 base.npy near.npy
gives 1 'greatest difference inf' '' diff --tolerance 9,9 base.npy inf.npy
gives 1 'nan' '' diff --tolerance 9,9 base.npy nan.npy
for tolerance in '' -1 nan inf '1,' ,1 1,2,3 1% 0,001; do
    gives 2 '' '--tolerance takes' diff --tolerance "$tolerance" base.npy base.npy
done

npy odd.npy "'>i8'" '()' '\0\040\0\0\0\0\0\01'
npy rounded.npy "'>f8'" '()' '\0103\0100\0\0\0\0\0\0'
npy signed.npy "'>i8'" '()' '\0377\0377\0377\0377\0377\0377\0377\0377'
npy unsigned.npy "'>u8'" '()' '\0377\0377\0377\0377\0377\0377\0377\0377'
gives 1 '9007199254740993 and 9007199254740992.0; greatest difference 1.0' '' diff odd.npy rounded.npy
gives 1 '-1 and 18446744073709551615' '' diff signed.npy unsigned.npy

npy text.npy "'|S3'" '(3,)' 'abcdefghi'
npy table.npy "[('a', '|u1'), ('s', '|S1')]" '(1,)' '\01x'
npy table2.npy "[('a', '|u1'), ('b', '|u1')]" '(1,)' '\02x'
gives 2 '"complete": false, "same": null' 'cannot compare strings' diff --json text.npy text.npy
gives 1 'the contents differ: strings and numbers' '' diff text.npy base.npy
gives 2 '' 'table.npy: cannot compare the members that are not numbers' diff table.npy table.npy
gives 0 '' '' diff --field a table.npy table.npy
gives 0 '' '' diff table2.npy table2.npy
gives 1 'a: 1 of 1' 'table.npy: cannot compare the members that are not numbers' diff table.npy table2.npy
has out 'b: only in table2.npy' || fail 'a member of one file'

head -c 130 base.npy >short.npy
gives 2 '' 'short.npy: is truncated' diff base.npy short.npy
gives 2 '' 'absent: cannot be opened' diff base.npy absent
gives 2 '' 'takes two files' diff base.npy
gives 2 '' "neither file has a dataset 'v'" diff --dataset v base.npy base.npy
for other in base.npy nan.npy; do
    got=0
    "$rill" diff --json base.npy $other >/dev/full 2>err || got=$?
    [ $got = 2 ] || fail "lost output gave the status $got"
done

# Rows that are longer than a slab, and shorter. Two cells differ, in different slabs.
# zeros NAME SHAPE [OFFSET]...: with a 7 at each offset
zeros() {
    name=$1
    npy "$name" "'|u1'" "$2" ''
    head -c 2400000 /dev/zero >>"$name"
    shift 2
    for offset; do printf '\007' | dd of="$name" bs=1 seek=$((128 + offset)) conv=notrunc 2>err; done
}
for case in '(2, 1200000) [0, 1100001]' '(2, 3, 400000) [0, 2, 300001]'; do
    zeros zeros.npy "${case% [*}"
    zeros marked.npy "${case% [*}" 1100001 2399999
    for threads in 1 2 3; do
        gives 1 "2 of 2400000 cells differ, first at ${case#*) }: 0 and 7;" '' \
            diff --threads $threads zeros.npy marked.npy
    done
done
printf 'one\001\002' >a.bin
printf 'two\001\002' >b.bin
gives 0 '' '' diff --dtype i16 --offset 3 a.bin b.bin
[ $failures = 0 ]
