#include "kernels/kernels.h"

#include <rill/system.h>

const rill_kernel_table *rill_kernels(void) {
#ifdef __x86_64__
    const rill_isa isa = rill_active_isa();
    if (isa == RILL_ISA_AVX512) return &rill_kernels_avx512;
    if (isa == RILL_ISA_AVX2) return &rill_kernels_avx2;
#endif
    return &rill_kernels_portable;
}
