#!/bin/sh
# scripts/strict-flags undoes each flag that changes arithmetic, even where it cannot see it, and
# names the cause if the flag comes after its own.
# shellcheck disable=SC2086 # Lists of words.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/install/common.sh
. "$here/common.sh"
strict_flags=$here/../../scripts/strict-flags

# verdict COMPILER...: what a program that it builds says of its arithmetic.
verdict() {
    quietly "$@" -o "$work/program" "$here/miniature.c"
    "$work/program"
}

# undone COMPILER FLAGS
undone() {
    wrap_compiler "$work/cc" "$1" "$2"
    [ "$(verdict "$work/cc")" != strict ] || fail "$1 $2 does no harm, so it tests nothing"
    flags=$("$strict_flags" "$work/cc") || fail "$1 $2: $flags"
    said=$(verdict "$work/cc" $flags)
    [ "$said" = strict ] || fail "$1 $2 $flags: $said"
}

# named COMPILER FLAGS CAUSE...
named() {
    wrap_compiler "$work/cc" "$1" '' "$2"
    command="$1 $2"
    if said=$("$strict_flags" "$work/cc"); then fail "$command was accepted"; fi
    shift 2
    for cause; do
        case $said in *"$cause"*) ;; *) fail "$command: no '$cause' in: $said" ;; esac
    done
}

tried=77
for compiler in gcc clang; do
    if ! command -v $compiler >/dev/null; then
        echo "skipped $compiler, which is not installed"
        continue
    fi
    tried=0
    undone $compiler -Ofast
    undone $compiler '-O2 -funsafe-math-optimizations -ffinite-math-only'
    named $compiler -ffast-math reorders reciprocals 'sign of zero' NaN infinity crtfastmath.o
    named $compiler -ffp-contract=fast fuses
    named $compiler -flto 'link time'
    if grep -qw fma /proc/cpuinfo; then undone $compiler '-O2 -mfma -ffp-contract=fast'; fi
done
if command -v gcc >/dev/null && [ "$(uname -m)" = x86_64 ]; then
    undone gcc '-O2 -mfpmath=387 -fsingle-precision-constant'
    named gcc '-mfpmath=387 -fsingle-precision-constant -mpc32' precision constants crtprec32.o
fi
exit $tried
