#!/bin/sh
# At -O2, the AVX2 form of each kernel in loops.c does its arithmetic on whole vectors, and so do
# these extra loops.
# shellcheck source=tests/macros/compilers.sh
. "$(dirname "$0")/compilers.sh"

if [ "$(uname -m)" != x86_64 ]; then
    echo "skipped, as this test reads x86-64 assembly"
    exit 77
fi

kernels=$(sed -n 's/^RILL_[A-Z_]*(\([a-z_0-9]*\),.*/\1/p' "$here/loops.c")
[ -n "$kernels" ] || fail "loops.c seems to have no kernels"
loops="$(echo "$kernels" | sed 's/^/avx2_/') masked_square masked_through_helper masked_widen
masked_shift columns_step columns_powers columns_cell_budget"
for compiler in $compilers; do
    compile "$compiler" -S -o "$work/loops.s" "$here/loops.c"
    for loop in $loops; do
        # In C++ the label is mangled, and goes on with a capital.
        sed -n "/^[_A-Z0-9]*rill_k_$loop\([A-Z][A-Za-z0-9_]*\)\{0,1\}:/,/\.cfi_endproc/p" \
            "$work/loops.s" | grep -Eq 'v(cmp[a-z_]*p[sd]|(add|sub|mul)p[sd]|pcmp|pmul).*%ymm' ||
            fail "$compiler does not vectorise $loop"
    done
done
finish
