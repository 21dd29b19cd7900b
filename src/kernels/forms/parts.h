/* Taking floats apart, ahead of a loop that must add them one at a time. */
#ifndef RILL_KERNELS_FORMS_PARTS_H
#define RILL_KERNELS_FORMS_PARTS_H

#include "kernels/forms/vector.h"

KERNEL void take_apart(const double *in, size_t n, int64_t *mantissas, int64_t *exponents) {
    const uint64_t lead = (uint64_t)1 << 52;
    for (size_t i = 0; i < n; i += LANES) {
        u64v bits = {0};
        if (i + LANES <= n)
            bits = load(in + i);
        else
            memcpy(&bits, in + i, (n - i) * sizeof *in);
        const u64v sign = -(bits >> 63);
        const u64v biased = bits >> 52 & 0x7ff;
        /* Only the biased exponents 0 and 0x7ff make this negative. */
        const u64v unusual = (((biased + 1) & 0x7fe) - 1) >> 63;
        store(mantissas + i, (((bits & (lead - 1)) | lead) ^ sign) - sign);
        store(exponents + i, biased - 1075 + (unusual << 30));
    }
}

#endif
