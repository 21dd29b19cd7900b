#!/bin/sh
# rill reduce on .npy and raw files, which every build reads.
set -eu
# shellcheck source=tests/reduce/common.sh
. "${srcdir:-.}/tests/reduce/common.sh"

npy a.npy "'|u1'" '(2, 3)' '\01\02\03\05\06\013'
npy b.npy "'|u1'" '(1, 3)' '\011\01\01'
npy columns.npy "'|u1'" '(3,)' '\01\0\03'
npy rows.npy "'|u1'" '(2, 1)' '\03\01'

gives '3.0, 4.0, 7.0' a.npy --over 0
gives '6.0, 22.0' a.npy --over dim_1 --op sum
gives '1, 5' a.npy --over 1 --op min
gives '5, 6, 11' a.npy --over 0 --op max
gives 6 a.npy --over ' 1 , 0' --op count
gives '4.0, 4.0, 16.0' a.npy --over 0 --op variance
gives '2.0, 2.0, 4.0' a.npy --over 0 --op stddev
gives '5.0, 3.0, 5.0' a.npy b.npy --over 0
gives '7.0, 3.0' a.npy --over 0 --slice ':, ::-2'
gives 'null, 6.0, 11.0' a.npy --over 0 --op sum --where 6:
gives '0, 1, 1' a.npy --over 0 --op count --where 6:
gives 'null, null, null' a.npy --over 0 --slice 0:0
gives '' a.npy --over 1 --slice 0:0
gives '' a.npy --over 1 --slice 0:0 --op sum
expect 0 '{"dimensions": ["dim_0"], "shape": [3], "coordinates": [null], ' reduce a.npy b.npy --over 1 --json

gives '2.5, 9.5' a.npy --over 1 --weights columns.npy
gives '2.0, 3.0, 5.0' a.npy --over 0 --weights rows.npy:
gives '9.0, 33.0' a.npy --over 1 --weights columns.npy --op sum --slice ':, 1:'
gives 'null, 0.0' a.npy --over 1 --weights columns.npy --op sum --where 6:6
gives 'null, null' a.npy --over 1 --weights columns.npy --slice ':, 1'
expect 1 'along dim_0 there are 2 weights for 3 values' reduce a.npy b.npy --over 0 --weights rows.npy
expect 1 'a dimension that the data lack' reduce columns.npy --over 0 --weights a.npy

ln -s a.npy again.npy
expect 1 'a.npy and again.npy are one file' reduce a.npy b.npy again.npy --over 0
gives '21.0, 17.0, 29.0' a.npy b.npy again.npy --over 0 --op sum --allow-repeats
expect 2 "a shard's result" reduce a.npy --over 0 --shard 0/2 -o no.npy
warns 'they cancel out' '3.0, null, 7.0' reduce a.npy --over 0 --weights columns.npy
npy signs.npy "'|i1'" '(3,)' '\377\01\02'
warns 'have both signs' '3.5, 11.5' reduce a.npy --over 1 --weights signs.npy
gives '7.0, 23.0' a.npy --over 1 --weights signs.npy --op sum

# Columns of inf and -inf, of two NaNs, and of 1 and inf
npy inf.npy "'>f2'" '(2, 3)' '\0174\0\0176\0\074\0\0374\0\0176\0\0174\0'
npy inf8.npy "'>f8'" '(2,)' '\0177\0360\0\0\0\0\0\0\0377\0360\0\0\0\0\0\0'
for op in mean sum; do warns infinities 'null, null, "inf"' reduce inf.npy --over 0 --op $op; done
warns infinities 'null, null, null' reduce inf.npy --over 0 --op stddev
warns infinities 'null, null, "inf"' reduce inf.npy --over 0 --weights rows.npy
warns infinities null reduce inf8.npy --over 0
gives '"inf"' inf.npy --over 0 --slice ':, 2'
gives 'null, null, 1.0' inf.npy --over 0 --where -9:9
gives '"inf", null, "inf"' inf.npy --over 0 --op max
for k in 0 1 2 3 4 5; do quietly reduce inf.npy --over 0 --shard $k/6 --save $k.inf; done
warns infinities 'null, null, "inf"' merge 1.inf 0.inf 2.inf 3.inf 4.inf 5.inf

# 2^63 - 1, 2^53 + 1, 2^63 - 2 and -2^53, as a 2 x 2 array
npy wide.npy "'<i8'" '(2, 2)' '\377\377\377\377\377\377\377\177\01\0\0\0\0\0\040\0\376\377\377\377\377\377\377\177\0\0\0\0\0\0\340\377'
gives '9223372036854775806, -9007199254740992' wide.npy --over 0 --op min
gives '9223372036854775807, 9007199254740993' wide.npy --over 0 --op max
gives 'null, 9007199254740993' wide.npy --over 0 --op min --where 0:1e17
gives 1.0 wide.npy --over 0 --op sum --slice ':, 1'
expect 1 '9223372036854775807 is no double' reduce wide.npy --over 0 --weights rows.npy
expect 1 'both missing cells and integers past 2^53' reduce wide.npy --over 0 --op min --where 0:1e17 -o no.npy
quietly reduce wide.npy --over 0 --op max -o most.npy
gives 9223372036854775807 most.npy --over 0 --op max
quietly reduce wide.npy --over 0 --op max --where :0 -o most.npy
gives 1 most.npy --over 0 --op count

"$rill" reduce a.npy --over 0 --where 6: >out
printf 'dim_1  mean\n    0     _\n    1   6.0\n    2  11.0\n' | cmp - out || fail 'the table'
quietly reduce a.npy --over 0 --where 6: -o mean.CSV
printf 'dim_1,mean\n0,\n1,6.0\n2,11.0\n' | cmp - mean.CSV || fail 'the CSV file'
quietly reduce a.npy --over 0,1 --where 99: -o none.csv
printf 'mean\n""\n' | cmp - none.csv || fail 'a lone missing cell'

expect 2 'needs --over' reduce a.npy
expect 2 "no dimension '2' to reduce; it has: 0, 1" reduce a.npy --over 2
expect 2 "no dimension ''" reduce a.npy --over 0,
expect 2 twice reduce a.npy --over 0,dim_0
expect 2 "not 'median'" reduce a.npy --over 0 --op median
expect 2 '--weights applies to a mean or a sum, not to --op min' reduce a.npy --over 0 --op min --weights w
expect 2 '--extent applies' reduce a.npy --over 0 --op variance --extent
expect 2 'ends in .nc, .npy or .csv' reduce a.npy --over 0 -o mean.txt
expect 2 'choose one' reduce a.npy --over 0 -o no.npy --json
expect 2 "give -o to 'rill merge'" reduce a.npy --over 0 -o no.npy --save no.part
expect 1 'dim_0 has no coordinates' reduce a.npy --over 0 --extent
expect 1 'a.npy and rows.npy cannot be joined: dim_1 has the lengths 3 and 1' reduce a.npy rows.npy --over 0
expect 1 'they have 2 and 1 dimensions' reduce a.npy columns.npy --over 0
expect 1 'absent/mean.npy' reduce a.npy --over 0 -o absent/mean.npy
npy scalar.npy "'|u1'" '()' '\01'
expect 1 'no dimension' reduce scalar.npy --over 0
npy deep.npy "'|u1'" '(1, 1, 1, 1, 1, 1, 1, 1, 1)' '\01'
expect 1 'takes up to 8' reduce deep.npy --over 0
npy vast.npy "'|u1'" '(0, 100000, 100000)' ''
expect 1 'more than 2^32 cells' reduce vast.npy --over 0
# shellcheck disable=SC2154 # make sets it.
if [ "$have_netcdf" != yes ]; then expect 2 'without libnetcdf' reduce a.npy --over 0 -o no.nc; fi

cp a.npy before
ln -s a.npy soft.npy
ln a.npy hard.npy
for name in a.npy ./a.npy soft.npy hard.npy rows.npy; do
    expect 2 'which is an input' reduce a.npy --over 0 --weights rows.npy -o $name
done
quietly reduce a.npy --over 0 --weights rows.npy --shard 0/2 --save first
quietly reduce a.npy --over 0 --weights rows.npy --shard 1/2 --save second
expect 0 '"values": [2.0, 3.0, 5.0]' merge first second --json
for name in a.npy rows.npy; do expect 2 'which is an input' merge first second -o $name; done
cmp a.npy before || fail 'an input was replaced'
npy rows.npy "'|u1'" '(2, 1)' '\03\02'
quietly reduce a.npy --over 0 --weights rows.npy --shard 1/2 --save second
expect 1 second merge first second
quietly stats a.npy --save first
expect 2 'these are of stats' merge first -o no.npy
[ -z "$(find . -name 'no.*' -o -name '.rill*')" ] || fail 'a failure left a file'

# noise NAME DESCR SHAPE WORDS SEED
noise() {
    npy "$1" "'$2'" "$3" ''
    sample words "$5" "$4"
    cat words >>"$1"
}
noise x.npy '<f4' '(5, 7, 1100)' 38500 1
noise y.npy '<f4' '(2, 7, 1100)' 15400 2
noise i.npy '<i8' '(30, 40)' 2400 3
noise w.npy '<u2' '(7, 1100)' 3850 4
repeats_on 3 npy x.npy y.npy --over 0
repeats npy x.npy y.npy --over 1,2 --weights w.npy
repeats csv x.npy y.npy --over 0,2 --weights w.npy --op sum --where -1:1
repeats npy x.npy --over 1 --op stddev --where -1e9:1e9
repeats_on 2 npy i.npy --over 0 --op min

# The same weights, whether the values come in order or not
LC_ALL=C sed '1s/False/True /' x.npy >f.npy
noise v.npy '<u2' '(5, 7, 1100)' 19250 5
LC_ALL=C sed '1s/False/True /' v.npy >fv.npy
"$rill" reduce x.npy --over 0,1,2 --weights v.npy >want
"$rill" reduce f.npy --over 0,1,2 --weights fv.npy >out
cmp want out || fail 'Fortran order'
[ "$failures" = 0 ]
