#!/bin/sh
# After a newcomer's slip, the compiler's first error says what is wrong.
# shellcheck source=tests/macros/compilers.sh
. "$(dirname "$0")/compilers.sh"

# slip PATTERN CODE
slip() {
    printf '#include <rill.h>\n%s\n' "$2" >"$work/slip.c"
    for compiler in $compilers; do
        first=$(LC_ALL=C compile "$compiler" -Wno-error -S -o "$work/slip.s" "$work/slip.c" 2>&1 |
            sed -n 's/.* error: //p' | head -n 1)
        echo "$first" | grep -Eq "$1" || fail "$compiler says '$first' of $2"
    done
}

slip 'outside any other' 'int main(void) { RILL_MAPPER(f, double, double, x) { return x; } }'
slip 'outside any other' 'void g(void) { RILL_CELL(f, double, 2, i, at) { return 1; } }'
slip 'array in a struct' 'RILL_MAPPER(f, double, double[3], x) { return x; }'
slip 'array in a struct' 'typedef double v[3]; RILL_REDUCER(f, v, a, b) { return a; }'
slip 'array in a struct' 'RILL_MULTI_MAPPER(f, double, double[3], x) { RILL_EMIT(x); }'
slip 'flexible array|variable sized' 'struct table { int n; double v[]; };
RILL_INDEXED_WITH(f, double, i, struct table, c) { return c->v[i]; }
const void *used = f;'
finish
