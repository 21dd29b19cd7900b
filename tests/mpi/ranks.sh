#!/bin/sh
# The library and the tool on 1 to 4 ranks of this host. Runs in the build folder.
set -eu
# shellcheck source=tests/support/tool.sh
. "${srcdir:-.}/tests/support/tool.sh"

# on RANKS PROGRAM ARGUMENT...
on() {
    ranks=$1
    shift
    # MPI's own libraries leak, from modules that are gone by the time of the report.
    ASAN_OPTIONS="${ASAN_OPTIONS-}:detect_leaks=0" timeout 120 mpirun -np "$ranks" "$@" >out 2>err
}

# agrees RANKS ARGUMENT...
agrees() {
    ranks=$1
    shift
    "$rill" "$@" >want
    { on "$ranks" "$build/rill-mpi" "$@" && cmp want out; } || fail "rill-mpi $* on $ranks ranks"
}

sample a.bin 1 20000
sample b.bin 2 3
for n in 1 2 3 4; do
    on $n "$build/tests/mpi/collect" || fail "the library on $n ranks"
    agrees $n stats --dtype f32 a.bin b.bin --threads $n
done

# The solver's iterations and the bits of its residual are those of one thread without MPI.
OMP_NUM_THREADS=1 "$build/examples/cg" 17 9 99 rill | grep -v took >want
grep -q '^rill: [1-8][0-9] iterations, residual 0x1' want || fail 'cg does not converge'
for n in 1 2 3 4; do
    for threads in 1 2 3; do
        { on $n env OMP_NUM_THREADS=$threads "$build/examples/cg-mpi" 17 9 99 rill &&
            grep -v took out | cmp want -; } || fail "cg on $n ranks of $threads threads"
    done
done

# The manual's study.
{ ASAN_OPTIONS="${ASAN_OPTIONS-}:detect_leaks=0" timeout 120 "$rill" scale --ranks 1,2 --repeat 1 --time-from 'took (.*) s' -- \
    mpirun --bind-to none -np '{ranks}' "$build/examples/cg-mpi" 17 9 99 rill >out 2>err &&
    grep -q 'same bits at every count of ranks' out; } || fail 'the study of cg'

{ on 1 "$build/examples/zonal_mean" && mv out want && [ "$(grep -c ': 2[0-9.]*$' want)" = 18 ] &&
    on 3 "$build/examples/zonal_mean" && cmp want out; } || fail 'the zonal mean on 1 and 3 ranks'

agrees 3 hist --dtype f32 --json a.bin b.bin
agrees 4 top --dtype uint8 --count 300 --slice ::-3 --where 9: a.bin b.bin
agrees 4 stats --dtype i32 b.bin

# refuses STATUS WORDS ARGUMENT...: says so once, and prints no result
refuses() {
    want=$1 words=$2 got=0
    shift 2
    on 2 "$build/rill-mpi" "$@" || got=$?
    if [ $got != "$want" ] || [ -s out ] || [ "$(grep -cF -- "$words" err)" != 1 ]; then
        fail "rill-mpi $*: status $got; wanted $want and: $words"
    fi
}
refuses 1 'absent: cannot be opened' stats absent
refuses 2 'use rill for quantile' quantile a.bin

{ on 1 "$build/rill-mpi" --help && grep -q '^  hist' out && ! grep -q '^  quantile' out; } ||
    fail 'the commands in rill-mpi --help'

# second_refuses WORDS FILE...: the first rank reads a.bin, and the second these, in another folder
second_refuses() {
    words=$1
    shift
    if on 1 "$build/rill-mpi" stats --dtype f32 a.bin : \
        -np 1 -wdir "$PWD/elsewhere" "$build/rill-mpi" stats --dtype f32 "$@" ||
        [ -s out ] || ! grep -qF "rank 1: $words" err; then
        fail "a failure on one rank: $words"
    fi
}
mkdir elsewhere
second_refuses 'a.bin: cannot be opened' a.bin
cp b.bin elsewhere/a.bin
second_refuses 'a.bin: has another size' a.bin
second_refuses 'has another number of files' ../a.bin ../b.bin
[ $failures = 0 ]
