#!/bin/sh
# Builds and runs every C example of the README and the manual. A text block that comes next is its
# output. Runs in the build folder, and make passes the settings.
# shellcheck disable=SC2086,SC2154 # Lists of words, in variables that make sets.
set -eu
# shellcheck source=tests/support/tool.sh
. "${srcdir:-.}/tests/support/tool.sh"

awk 'FNR == 1 { page = FILENAME; sub(/.*\//, "", page); name = "" }
    /^```/ && inside { inside = 0; file = ""; next }
    /^```/ {
        inside = 1
        if ($0 == "```c") { name = page "-" FNR; file = name ".c" }
        else { if ($0 == "```text" && name) file = name ".want"; name = "" }
        next
    }
    file { print >file }' "$source/README.md" "$source"/docs/*.md
set -- ./*.c
[ $# -eq "$(cat "$source/README.md" "$source"/docs/*.md | grep -ci '^ *``` *c\(pp\)\{0,1\} *$')" ]
if [ "$have_netcdf" = yes ]; then "$build/tests/netcdf/samples"; fi

for example in "$@"; do
    name=${example%.c} libraries='' launcher='' built=yes
    if grep -q rill/mpi.h "$example"; then
        built=$have_mpi libraries="$build/librill-mpi.la $mpi_flags"
        launcher="env ASAN_OPTIONS=${ASAN_OPTIONS-}:detect_leaks=0 mpirun -np 2"
        command -v mpirun >/dev/null || built=no
    elif grep -q rill/netcdf.h "$example"; then
        built=$have_netcdf libraries=$build/librill-netcdf.la
    fi
    : >out
    if [ "$built" != yes ]; then
        echo "skipped $name, whose library was not built"
    elif ! "$build/libtool" --silent --tag=CC --mode=link $compile -no-install -std=c11 -Wall -Wextra \
        -Werror -I"$source/include" "$example" -o "$name" $libraries "$build/librill.la" -lm 2>err; then
        fail "$name does not build"
    elif ! $launcher "$name" >out 2>err; then
        fail "$name fails"
    elif [ -f "$name.want" ] && ! cmp -s out "$name.want"; then
        fail "$name prints something else"
    fi
done
echo "$# examples"
[ "$failures" = 0 ]
