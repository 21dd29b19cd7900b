#include "kernels/sort/sort.h"

#include "base/arith.h"

#include <rill/system.h>

const rill_sort_kernels *rill_active_sort_kernels(void) {
#ifdef __x86_64__
    const rill_isa isa = rill_active_isa();
    if (isa == RILL_ISA_AVX512) return &rill_sort_avx512;
    if (isa == RILL_ISA_AVX2) return &rill_sort_avx2;
#endif
    return &rill_sort_portable;
}

void rill_sort_words(int64_t *words, size_t n) {
    if (n > 1) rill_active_sort_kernels()->sort(words, n, 2 * rill_floor_log2(n));
}

void rill_select_words(int64_t *words, size_t n, const int64_t *places, size_t count) {
    if (n > 1)
        rill_active_sort_kernels()->select(words, 0, n, places, count, 2 * rill_floor_log2(n));
}
