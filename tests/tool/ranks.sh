#!/bin/sh
# Ranks that open only their own files say what one process says. Runs in the build folder.
set -eu
# shellcheck source=tests/tool/common.sh
. "${srcdir:-.}/tests/tool/common.sh"
# MPI's own libraries leak, from modules that are gone by the time of the report.
export ASAN_OPTIONS="${ASAN_OPTIONS-}:detect_leaks=0"

# on_copies ARGUMENT...: two ranks, in the folders r0 and r1, which are watched
on_copies() {
    opens=$build/tests/tool/opens
    "$opens" r0 "$opens" r1 timeout 120 mpirun -np 1 -wdir "$PWD/r0" "$build/rill-mpi" "$@" : \
        -np 1 -wdir "$PWD/r1" "$build/rill-mpi" "$@" >out 2>err
}

# agrees OPENED ARGUMENT...: OPENED is what each rank opens, or a - for a failure
agrees() {
    wanted=$1 got=0
    shift
    cp r0/* r1
    (cd r0 && "$rill" "$@" >../want 2>../said) || true
    on_copies "$@" || got=$?
    opened="$(sort -u r0.opened | xargs) : $(sort -u r1.opened | xargs)"
    [ $got = 0 ] || opened=-
    { [ "$opened" = "$wanted" ] && cmp want out && sed -n 's/rank 0: //; /^rill: /p' err | cmp said -; } ||
        fail "rill-mpi $*: opened $opened"
}

mkdir r0 r1
npy r0/a "'|u1'" '(2, 2)' '\01\0310\03\04'
npy r0/b "'|i1'" '(1, 4)' '\0377\06\07\010'
npy r0/c "'>f2'" '(1, 2)' '\0176\0\070\0'
npy r0/d "'>u2'" '(2, 1)' '\01\0\0\0'
npy r0/e "'>i8'" '(1, 1)' '\0\0\0\0\0\0\0\01'
agrees 'a b : c d' stats --json a b c d
agrees 'a : b' top --json --slice '..., ::-2' a b
agrees - stats a c d e

head -c 131 r0/a >r1/a
if on_copies stats --dtype uint8 --offset 128 a b || [ -s out ] || ! has err 'rank 1: a: has another size'; then
    fail 'unequal copies'
fi

if reads_netcdf; then
    nc r0/k 'x = 2;' 'short v(x); v:units = "K";' 'v = 1, 2;'
    nc r0/l 'x = 2;' 'short w(x); w:units = "K";' 'w = 1, 2;'
    nc r0/m 'x = 2;' 'short v(x); v:units = "C"; v:_FillValue = 4s;' 'v = 3, 4;'
    agrees 'k l : l m' hist --log --dataset v --skip-absent k l l m
    has err "k is in 'K' and m in 'C'" || fail 'no warning of units'
    agrees 'k l : k l' stats --json --dataset v --skip-absent l k
    agrees - stats --dataset v k l
fi

{ timeout 120 mpirun -np 1 "$rill" hist r0/a >out 2>err && "$rill" hist r0/a | cmp - out; } ||
    fail 'bars in redirected output'
[ $failures = 0 ]
