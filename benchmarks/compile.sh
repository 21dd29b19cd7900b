#!/bin/bash
# How long users' kernels take to compile at -O2, over the time with the first release's headers.
# Each file has nothing but ten kernels of one kind, which is the worst case.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
target=1.5
rounds=7

commit=$(awk '!/^#/ { print $2; exit }' "$root/tests/release/releases")
git -C "$root" archive "$commit" include | tar -x -C "$work"

# write_kernels NAME KERNEL: @ in the kernel stands for its number.
write_kernels() {
    {
        echo '#include <math.h>'
        echo '#include <rill.h>'
        echo 'typedef struct { double a, b, c, d; } budget;'
        echo 'typedef struct { const double *x, *y, *z; } fields;'
        for n in {1..10}; do echo "${2//@/$n} const void *used$n = k$n;"; done
    } >"$work/$1.c"
}

record='{ return (budget){f->x[i], f->x[i] * f->y[i] + @, f->y[i], fabs(f->z[i])}; }'
write_kernels mappers 'RILL_MAPPER(k@, double, double, x) { return x * x + @; }'
write_kernels records "RILL_INDEXED_WITH(k@, budget, i, fields, f) $record"
write_kernels cells "RILL_CELL_WITH(k@, budget, 3, i, at, fields, f) $record"

# seconds COMPILER HEADERS FILE
seconds() {
    local TIMEFORMAT=%U
    { time "$1" -O2 -I"$2/include" -c -o "$work/kernels.o" "$3"; } 2>&1
}

printf '| Kernels | Compiler | Today is | Target | Verdict |\n|---|---|--:|---|---|\n'
for kind in mappers records cells; do
    for compiler in gcc clang; do
        for ((round = 0; round < rounds; round++)); do
            today=$(seconds $compiler "$root" "$work/$kind.c")
            released=$(seconds $compiler "$work" "$work/$kind.c")
            echo "$today $released"
        done | awk '{ print $1 / $2 }' | sort -g | awk -v row="$kind | $compiler" -v target=$target '
            { ratio[NR] = $1 }
            END {
                median = ratio[(NR + 1) / 2]
                printf "| %s | %.2f × as long | ≤ %s × | %s |\n", row, median, target,
                    median <= target ? "met" : "**MISSED**"
            }'
    done
done
