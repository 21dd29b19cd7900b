#!/bin/sh
# Built for this processor, a kernel has the bits that docs/hosts.md promises.
# shellcheck source=tests/macros/compilers.sh
. "$(dirname "$0")/compilers.sh"

native=-march=native
[ "$(uname -m)" = x86_64 ] || native=-O3
for compiler in $compilers; do
    case $compiler in
    gcc) flags=-std=gnu11 ;;
    clang) flags='-DFUSES -ffp-contract=off' ;;
    *) continue ;;
    esac
    for flag in $flags; do
        { compile "$compiler" $native "$flag" -o "$work/fused" "$here/fused.c" && "$work/fused"; } ||
            fail "$compiler $flag"
    done
done
finish
