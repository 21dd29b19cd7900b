#!/bin/sh
# The module rill, with the usual default kinds and with wide ones. Runs in the build folder.
# shellcheck disable=SC2046,SC2086 # Lists of words.
set -eu
# shellcheck source=tests/fortran/common.sh
. "${srcdir:-.}/tests/fortran/common.sh"
export OMP_NUM_THREADS=3

# with MODULE-FLAGS FLAGS
with() {
    must $FC $strict $1 $2 -c "$source/src/fortran/rill.f90"
    must $FC $2 -c "$here/checks.f90" "$here/forms.F90"
    must $FC $2 -fopenmp $(gnu -ffpe-trap=invalid,zero,overflow) -c "$here/cases.f90"
    must $FC $2 -Werror $(gnu -Warray-temporaries -fcheck=array-temps) -c "$here/copies.f90"
    link forms forms.o checks.o rill.o
    link cases cases.o checks.o rill.o
    link flushed cases.o checks.o rill.o -ffast-math
    link copies copies.o checks.o rill.o -Wl,--wrap=rill_fortran_reduce
    for program in forms cases flushed copies; do
        { ./$program >out 2>err && grep -q passed out && [ ! -s err ]; } || fail "$program with $1 $2"
    done
    stops 'rill_sum: dim is 3, not from 1 to 2' ./cases stop
}

with "$(gnu -fcheck=bounds,array-temps,pointer)" '-fdefault-integer-8 -fdefault-real-8'
with -O2 ''

cat >assumed.f90 <<'END'
double precision function total(x)
  use rill
  double precision :: x(*)
  total = rill_sum(x(:3))
end function
END
must $FC -c assumed.f90
sed -i 's/x(:3)/x/' assumed.f90
if $FC -c assumed.f90 >out 2>err; then fail 'an array of assumed size compiles'; fi

cat >misplaced.f90 <<'END'
double precision function total(x, world)
  use rill
  double precision :: x(3)
  integer :: world
  total = rill_sum(x, x > 0, stat=world)
end function
END
must $FC -c misplaced.f90
sed -i 's/stat=//' misplaced.f90
if $FC -c misplaced.f90 >out 2>err; then fail 'a communicator by position is taken for stat'; fi

# The manual's programs, but for those of MPI. A text block that comes next is the output.
awk '/^```/ { file = $0 == "```fortran" ? "page" ++n ".f90" : $0 == "```text" ? "page" n ".want" : ""; next }
    file { print >file }' "$source/docs/fortran.md"
for want in page*.want; do
    must $FC -fopenmp -c "${want%.want}.f90" -o page.o
    link page page.o rill.o
    { ./page >out 2>err && cmp out "$want"; } || fail "the manual's ${want%.want}.f90"
done
[ "$failures" = 0 ]
