#!/bin/sh
# The module rill_mpi and its example, on 1 to 4 ranks of this host. Runs in the build folder.
# shellcheck disable=SC2046,SC2086,SC2154 # Lists of words, in variables that make sets.
set -eu
# shellcheck source=tests/fortran/common.sh
. "${srcdir:-.}/tests/fortran/common.sh"
: "${MPIFC:=mpifort}"
need "$MPIFC"
# MPI's own libraries leak.
export ASAN_OPTIONS="${ASAN_OPTIONS-}:detect_leaks=0" OMP_NUM_THREADS=2

for kinds in '-fdefault-integer-8 -fdefault-real-8' ''; do
    must $MPIFC $strict $kinds ${kinds:+-fsyntax-only} -c "$source/src/fortran/rill.f90" \
        "$source/src/fortran/rill_mpi.f90"
done
must $MPIFC -DUSE_MPI -c "$here/checks.f90" "$here/forms.F90" "$here/ranks.f90" "$source/examples/ocean.f90"
for program in forms ranks ocean; do
    link $program $program.o checks.o rill.o rill_mpi.o "$build/librill-mpi.la" \
        $($MPIFC -show | tr ' ' '\n' | grep '^-[Ll]') $mpi_flags
done

# on RANKS PROGRAM ARGUMENT...
on() {
    timeout 120 mpirun -np "$@" >out 2>err
}

for run in '1 ./ranks' '2 ./ranks' '4 ./ranks' '3 ./forms'; do
    { on $run && grep -q passed out; } || fail "mpirun -np $run"
done
stops 'rill_sum: rank 1: dim is 2, not from 1 to 1' timeout 120 mpirun -np 2 ./ranks stop
{ on 1 ./ocean && mv out want && grep -q '^mass' want && on 3 ./ocean && cmp want out; } ||
    fail 'the example on 1 and 3 ranks'
[ "$failures" = 0 ]
