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

# This one only warns, even under -Werror, since a body may read the other members alone.
cat >"$work/flexible.c" <<'EOF'
#include <rill.h>
struct table { int n; double v[]; };
RILL_INDEXED_WITH(f, int, i, struct table, c) { return c->n; }
EOF
for compiler in $compilers; do
    said=$(LC_ALL=C compile "$compiler" -Wno-pedantic -S -o "$work/slip.s" "$work/flexible.c" 2>&1) ||
        fail "$compiler refuses a flexible array member: $said"
    echo "$said" | grep -q 'warning:.*flexible array' || fail "$compiler is silent on a flexible array"
done
finish
