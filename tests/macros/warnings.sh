#!/bin/sh
# Every kernel macro is in sample.c, which compiles without a warning.
# shellcheck source=tests/macros/compilers.sh
. "$(dirname "$0")/compilers.sh"

macros=$(sed -n 's/^#define \(RILL_[A-Z0-9_]*[A-Z0-9]\)(.*/\1/p' "$here/../../include/rill/kernel.h")
[ -n "$macros" ] || fail "kernel.h seems to have no macros"
for macro in $macros; do
    grep -q "$macro(" "$here/sample.c" || fail "sample.c does not use $macro"
done

native=-march=native
[ "$(uname -m)" = x86_64 ] || native=-O3
for compiler in $compilers; do
    for flag in -O0 -O2 -ffast-math $native; do
        compile "$compiler" "$flag" -c -o "$work/sample.o" "$here/sample.c" || fail "$compiler $flag"
    done
done
finish
