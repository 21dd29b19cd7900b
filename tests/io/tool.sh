#!/bin/sh
# The tool as a user sees it: output, messages and exit statuses. Runs in the build folder.
set -eu
# shellcheck source=tests/support/tool.sh
. "${srcdir:-.}/tests/support/tool.sh"

npy ints.npy "'>i2'" '(2, 2)' '\0\03\0\01\0\07\0\05'
expect 0 '{"count": 4, "missing": 0, "sum": 16, "mean": 4.0, "variance": 5.0, "sample_variance": 6.666666666666667, "stddev": 2.23606797749979, "sample_stddev": 2.581988897471611, "min": 1, "max": 7, "argmin": 1, "argmax": 2,' \
    stats --json ints.npy
expect 0 'sum              32' stats ints.npy --threads 3 ints.npy

# float16: NaN, 1, infinity, -2^-24
npy odd.npy "'>f2'" '(4,)' '\0176\0\074\0\0174\0\0200\01'
expect 0 '"count": 3, "missing": 1, "sum": "inf", "mean": "inf", "variance": "nan"' stats --json odd.npy
expect 0 '"min": -5.960464477539063e-08, "max": "inf", "argmin": 7, "argmax": 6,' stats --json ints.npy odd.npy

npy none.npy "'<f8'" '(0, 3)' ''
expect 0 '{"count": 0, "missing": 0, "sum": 0.0, "mean": null, "variance": null, "sample_variance": null, "stddev": null, "sample_stddev": null, "min": null, "max": null, "argmin": null, "argmax": null,' \
    stats --json none.npy
expect 0 'min              undefined' stats none.npy

npy table.npy "[('a', '|u1'), ('b', '|i1')]" '()' '\01\0377'
expect 0 '"sum": -1, "mean": -1.0, "variance": 0.0, "sample_variance": null' stats --json --field b table.npy
expect 1 'table.npy: is a structured array; choose a field from: a, b' stats table.npy

head -c 16 /dev/zero | tr '\0' '\377' >ones.bin
expect 0 '"sum": 36893488147419103230,' stats --json --dtype u64 ones.bin
expect 0 '"max": 18446744073709551615,' stats --json --dtype '>u8' ones.bin
expect 0 '"count": 0, "missing": 2,' stats --json --dtype=float64 ones.bin
"$rill" stats --dtype i8 ones.bin >out 2>err
grep -q 'write int64' err || fail 'no note on i8'

# answers WORDS ARGUMENT...: as JSON, on any number of threads
answers() {
    answer=$1
    shift
    for threads in 1 2 3 8; do expect 0 "$answer" "$@" --json --threads $threads; done
}

answers '{"edges": [1.0, 3.0, 5.0, 7.0], "counts": [1, 1, 2], "below": 0, "above": 0, "missing": 0}' hist --bins 3 ints.npy
answers '{"edges": [-2.0, 1.0, 4.0], "counts": [1, 3], "below": 0, "above": 3, "missing": 1}' hist --bins 2 --range -2:4 ints.npy odd.npy
answers '{"edges": [3.0, 7.0], "counts": [3], "below": 1,' hist --bins 1 --range 3: ints.npy
answers '{"edges": [0.5, 1.0, 1.5], "counts": [0, 1], "below": 0, "above": 1, "missing": 1}' hist --bins 2 --where 0: odd.npy
answers '0.9, 1.0], "counts": [0, 0, 0, 0, 0, 0, 0, 0, 0, 0],' hist none.npy
answers '{"quantiles": [0.25, 0.5, 0.75], "values": [2.5, 4.0, 5.5]}' quantile ints.npy
answers '{"quantiles": [1.0, 0.0], "values": ["inf", 1.0]}' quantile --at '1, 0' --where 0: odd.npy
answers '"values": [null, null, null]}' quantile none.npy
answers '{"values": [7, 7, 5], "positions": [2, 6, 3],' top --count 3 ints.npy ints.npy
answers '{"values": ["inf", 1.0, -5.960464477539063e-08], "positions": [2, 1, 3],' top odd.npy
answers '{"values": [1, 5], "positions": [1, 3],' top --smallest --slice '[::-1, -1]' ints.npy
answers '{"values": [], "positions": [],' top none.npy
answers '"count": 1, "missing": 1, "sum": 1.0,' stats --where ' 0 : 2 ' odd.npy
answers '"count": 2, "missing": 0,' stats --slice -3:-1 odd.npy
answers '"min": 5, "max": 7, "argmin": 3, "argmax": 2,' stats --slice 1 ints.npy ints.npy
answers '"count": 2, "missing": 0, "sum": 8,' stats --where 1.000000000000000000000001:6.5 ints.npy
for nothing in 3.2:3.8 1e30: :-1e30 inf:; do
    answers '"count": 0, "missing": 0,' stats --where $nothing ints.npy
done
answers '"values": [18446744073709551615, 18446744073709551615]' top --dtype u64 --where 18446744073709551615: ones.bin
for case in int8=-1 i32=-1 u16=65535 u32=4294967295; do
    answers "\"values\": [${case#*=}]" top --count 1 --dtype "${case%=*}" ones.bin
done
answers '"count": 0,' stats --dtype u64 --where -5:18446744073709551614 ones.bin
printf '\200\0\0\0\0\0\0\0\200\0\0\0\0\0\0\1' >lowest.bin
answers '{"values": [-9223372036854775807], "positions": [1],' top --dtype '>i8' --where -9223372036854775807: lowest.bin
answers '{"values": [-9223372036854775808], "positions": [0],' top --dtype '>i8' --where :-9223372036854775808 lowest.bin

# Long enough to be shared among threads: 97, 98, 99, 10, and so on.
yes abc | head -c 20000000 >long.bin
answers '"count": 10000000, "missing": 0, "sum": 985000000,' stats --dtype uint8 --where 98: long.bin
answers '"counts": [5000000, 15000000],' hist --dtype uint8 --bins 2 long.bin
answers '"values": [75.25, 97.5, 98.25]' quantile --dtype uint8 long.bin
answers '{"values": [99, 99], "positions": [10, 22],' top --dtype uint8 --count 2 --slice ::-3 long.bin

"$rill" hist --bins 2 --range 2:12 ints.npy >out
printf '%s\n' 'from    to  count' ' 2.0   7.0      2' ' 7.0  12.0      1' '' 'below    1' 'above    0' 'missing  0' |
    cmp -s - out || fail 'the columns of hist'
expect 0 '    7         2' top ints.npy
expect 0 '     0.5  undefined' quantile none.npy
if script -qec true /dev/null >/dev/null 2>&1 </dev/null; then
    RILL=$rill script -qec "stty cols 40; \"\$RILL\" hist --bins 2 --range 2:12 ints.npy" /dev/null >out </dev/null
    grep -q ' 2  #\{20\}[^#]' out || fail 'the longest bar'
    grep -q ' 1  #\{10\}[^#]' out || fail 'half a bar'
else
    echo 'skipped the bars: script cannot make a terminal'
fi

for wrong in 5 '' 2:1 1:2:3 a:b nan: 1,5:2 1-5; do
    expect 2 '--where takes LO:HI' top --where "$wrong" ints.npy
    expect 2 '--range takes LO:HI' hist --range "$wrong" ints.npy
done
for wrong in 50 -0.1 nan '' '0.5,' '0.1 0.2' 50%; do
    expect 2 '--at takes fractions' quantile --at "$wrong" ints.npy
done
for wrong in 0 -1 2.5 ''; do
    expect 2 '--bins takes a number' hist --bins "$wrong" ints.npy
    expect 2 '--count takes a number' top --count "$wrong" ints.npy
done
expect 2 '--range needs finite' hist --range inf: ints.npy
expect 2 'change --bins or --range' hist --range 1:1.0000000000000002 ints.npy
expect 2 '--where can be given only once' stats --where 1: --where :5 ints.npy
expect 2 "--slice: the slice '::0' has a step of 0" stats --slice ::0 ints.npy
expect 2 "ints.npy: the slice's index 2 is outside axis 1" hist --slice :,2 ints.npy
expect 2 "unknown option '--bins'" stats --bins 3 ints.npy
for command in hist quantile top; do
    expect 1 'absent: cannot be opened' $command --where 1:2 absent
done

head -c 130 ints.npy >short.npy
echo '1,2,3' >text.csv
mkdir folder
expect 1 'short.npy: is truncated' stats ints.npy short.npy
expect 1 'text.csv: looks like a text file' stats text.csv
expect 1 'folder: is a folder' stats folder
expect 1 '-absent: cannot be opened' stats -- -absent
expect 1 '.npy file; if it is a raw array, give its dtype' stats ones.bin
expect 1 'ints.npy: is a .npy file' stats --dtype f64 ints.npy

expect 0 'stats' --help
expect 0 '--field NAME' stats --help
expect 0 'rill ' --version
expect 2 'a command is needed'
expect 2 "unknown command 'stat'" stat ints.npy
expect 2 'at least one file' stats
expect 2 "unknown option '--bogus'" stats --bogus ints.npy
expect 2 "unknown option '-x'" stats -xy ints.npy
expect 2 'takes no value' stats --json=1 ints.npy
expect 2 '--threads needs a value' stats ints.npy --threads
expect 2 'only once' stats --field a --field b table.npy
expect 2 "the type 'real'" stats --dtype real ones.bin
for threads in 0 -1 2x '' 99999999999999999999; do
    expect 2 '--threads takes a number' stats --threads "$threads" ints.npy
done

# lost_output, with standard output somewhere that takes nothing
lost_output() {
    got=0
    "$rill" stats ints.npy 2>err || got=$?
    [ $got = 1 ] && grep -q 'cannot write' err
}
lost_output >/dev/full || fail 'a full disk went unnoticed'
mkfifo pipe
exec 3<>pipe
exec 4>pipe 3<&-
lost_output >&4 || fail 'a closed pipe went unnoticed'

if [ -n "${RILL_TEST_DATA:-}" ]; then
    expect 0 'sum              -21555049.392517228' stats "$RILL_TEST_DATA/arrays/stable-Z1-pdf-sample-data.npy"
else
    echo 'skipped the sample file: RILL_TEST_DATA is unset'
fi
[ $failures = 0 ]
