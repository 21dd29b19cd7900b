#!/bin/sh
# Padding, contexts, alloca and arrays, with and without optimisation.
# shellcheck source=tests/macros/compilers.sh
. "$(dirname "$0")/compilers.sh"

for compiler in $compilers; do
    for flag in -O0 -O2; do
        { compile "$compiler" $flag -o "$work/edges" "$here/edges.c" && "$work/edges"; } ||
            fail "$compiler $flag"
    done
done
finish
