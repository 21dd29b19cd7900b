#!/bin/sh
# The tool as a user sees it: output, messages and exit statuses. Runs in the build folder.
set -eu
rill=$PWD/rill
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
failures=0

fail() {
    printf 'FAIL: %s\n' "$*"
    cat out err
    failures=$((failures + 1))
}

# npy NAME DESCR SHAPE DATA, with the data in printf's octal escapes
npy() {
    printf '\223NUMPY\001\000\166\000%-117s\n%b' \
        "{'descr': $2, 'fortran_order': False, 'shape': $3, }" "$4" >"$1"
}

# expect STATUS WORDS ARGUMENT...: the words go to standard output on success and to standard error
# otherwise, and the other one stays empty.
expect() {
    want=$1 words=$2 got=0 loud=err silent=out
    shift 2
    "$rill" "$@" >out 2>err || got=$?
    if [ "$want" = 0 ]; then loud=out silent=err; fi
    if [ "$got" != "$want" ] || [ -s $silent ] || ! grep -qF -- "$words" $loud; then
        fail "rill $*: status $got; wanted $want and: $words"
    fi
}

npy ints.npy "'>i2'" '(2, 2)' '\0\03\0\01\0\07\0\05'
expect 0 '{"count": 4, "missing": 0, "sum": 16, "mean": 4.0, "variance": 5.0, "sample_variance": 6.666666666666667, "stddev": 2.23606797749979, "sample_stddev": 2.581988897471611, "min": 1, "max": 7, "argmin": 1, "argmax": 2}' \
    stats --json ints.npy
expect 0 'sum              32' stats ints.npy --threads 3 ints.npy

# float16: NaN, 1, infinity, -2^-24
npy odd.npy "'>f2'" '(4,)' '\0176\0\074\0\0174\0\0200\01'
expect 0 '"count": 3, "missing": 1, "sum": "inf", "mean": "inf", "variance": "nan"' stats --json odd.npy
expect 0 '"min": -5.960464477539063e-08, "max": "inf", "argmin": 7, "argmax": 6}' stats --json ints.npy odd.npy

npy none.npy "'<f8'" '(0, 3)' ''
expect 0 '{"count": 0, "missing": 0, "sum": 0.0, "mean": null, "variance": null, "sample_variance": null, "stddev": null, "sample_stddev": null, "min": null, "max": null, "argmin": null, "argmax": null}' \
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

head -c 130 ints.npy >short.npy
echo '1,2,3' >text.csv
mkdir folder
expect 1 'short.npy: is truncated' stats ints.npy short.npy
expect 1 'text.csv: looks like a text file' stats text.csv
expect 1 'folder: is a folder' stats folder
expect 1 '-absent: cannot be opened' stats -- -absent
expect 1 'ones.bin: is not a .npy file' stats ones.bin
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
