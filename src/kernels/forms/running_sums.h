/* Running sums of 64-bit integers. */
#ifndef RILL_KERNELS_FORMS_RUNNING_SUMS_H
#define RILL_KERNELS_FORMS_RUNNING_SUMS_H

#include "kernels/forms/vector.h"

/* Lane i gets the sum of lanes 0 to i. */
INLINE u64v sums_across(u64v v) {
#if FORM_BYTES == 64
    const native zero = {0};
    v += (u64v)_mm512_alignr_epi64((native)v, zero, 7);
    v += (u64v)_mm512_alignr_epi64((native)v, zero, 6);
    return v + (u64v)_mm512_alignr_epi64((native)v, zero, 4);
#elif FORM_BYTES == 32
    v += (u64v)_mm256_slli_si256((native)v, 8);
    return v + (u64v){0, 0, v[1], v[1]};
#else
    return v + (u64v){0, v[0]};
#endif
}

INLINE u64v last_in_all(u64v v) {
#if FORM_BYTES == 64
    return (u64v)_mm512_permutexvar_epi64(_mm512_set1_epi64(7), (native)v);
#elif FORM_BYTES == 32
    return (u64v)_mm256_permute4x64_epi64((native)v, 0xff);
#else
    return (u64v){v[1], v[1]};
#endif
}

/* Lane i gets the sum of the LANES elements that end with element i at `at`. */
INLINE u64v sums_behind(const char *at) {
    u64v sums = load(at);
    UNROLLED for (size_t back = 1; back < LANES; back++) sums += load(at - 8 * back);
    return sums;
}

/* Sums wrap, so each lane knows the sum before it, and the top bits tell if the step overflowed. */
INLINE size_t sum_lines(uint64_t sum, const char *in, bool is_signed, size_t n, uint64_t *out) {
    const size_t whole = n - n % (LINE / 8);
    u64v carry = (u64v){0} + sum;
    u64v after = {0};
    u64v overflows = {0};
    for (size_t line = 0; line < whole; line += LINE / 8) {
        const uintptr_t soon = (uintptr_t)in + 8 * line + RILL_AHEAD_DISTANCE;
        __builtin_prefetch((const void *)soon); /* NOLINT(performance-no-int-to-ptr) */
        UNROLLED for (size_t k = 0; k < LINE / 8; k += LANES) {
            const u64v x = load(in + 8 * (line + k));
            /* On AVX2, to load elements again costs less than to move them between lanes. */
            if (FORM_BYTES == 32 && line + k) {
                after += sums_behind(in + 8 * (line + k));
            } else {
                const u64v own = sums_across(x);
                after = carry + own;
                carry += last_in_all(own);
            }
            const u64v before = after - x;
            overflows |=
                is_signed ? (after ^ x) & (after ^ before) : (x & before) | ((x | before) & ~after);
            store(out + line + k, after);
        }
    }
    return any_bit(overflows >> 63) ? 0 : whole;
}

KERNEL size_t running_sums(uint64_t sum, const void *in, bool is_signed, size_t n, uint64_t *out) {
    return is_signed ? sum_lines(sum, in, true, n, out) : sum_lines(sum, in, false, n, out);
}

#endif
