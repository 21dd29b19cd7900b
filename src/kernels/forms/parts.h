/* Taking floats apart, ahead of a loop that must add them one at a time. */
#ifndef RILL_KERNELS_FORMS_PARTS_H
#define RILL_KERNELS_FORMS_PARTS_H

#include "kernels/forms/vector.h"

#define LINE_OF_DOUBLES (LINE / sizeof(double))

typedef struct parts {
    u64v mantissa;
    u64v exponent;
} parts;

/* Right only for normal numbers. */
INLINE parts parts_of(u64v bits) {
    const uint64_t lead = (uint64_t)1 << 52;
    const u64v sign = -(bits >> 63);
    const u64v biased = bits >> 52 & 0x7ff;
    return (parts){(((bits & (lead - 1)) | lead) ^ sign) - sign, biased - 1075};
}

KERNEL void take_apart(const double *in, size_t n, int64_t *mantissas, int64_t *exponents) {
    for (size_t i = 0; i < n; i += LANES) {
        const parts p = parts_of(load_part(in + i, (n - i) * sizeof *in));
        /* Only the biased exponents 0 and 0x7ff make this negative. */
        const u64v unusual = (((p.exponent + 1076) & 0x7fe) - 1) >> 63;
        store(mantissas + i, p.mantissa);
        store(exponents + i, p.exponent + (unusual << 30));
    }
}

/* Stores 128-bit integers, given their halves. */
INLINE void store_wide(rill_int128 *out, u64v low, u64v high) {
#if FORM_BYTES == 64
    const i64v first = {0, 8, 1, 9, 2, 10, 3, 11};
    store(out, (u64v)_mm512_permutex2var_epi64((native)low, (native)first, (native)high));
    store(out + 4, (u64v)_mm512_permutex2var_epi64((native)low, (native)(first + 4), (native)high));
#elif FORM_BYTES == 32
    const native even = _mm256_unpacklo_epi64((native)low, (native)high);
    const native odd = _mm256_unpackhi_epi64((native)low, (native)high);
    store(out, (u64v)_mm256_permute2x128_si256(even, odd, 0x20));
    store(out + 2, (u64v)_mm256_permute2x128_si256(even, odd, 0x31));
#else
    UNROLLED for (size_t i = 0; i < LANES; i++) out[i] =
        (rill_int128)((rill_uint128)high[i] << 64 | low[i]);
#endif
}

/* Returns lanes that are 0 where it has worked. */
INLINE u64v fix(u64v bits, int64_t unit, rill_int128 *out) {
    const parts p = parts_of(bits);
    const u64v nonzero = (u64v)(bits << 1 != 0);
    const u64v mantissa = p.mantissa & nonzero;
    const u64v shift = p.exponent - (uint64_t)unit;
    store_wide(out, mantissa << (shift & 63), (u64v)((i64v)mantissa >> 1 >> (i64v)(~shift & 63)));
    return shift >> 6 & nonzero;
}

KERNEL bool to_fixed(const double *in, size_t n, int32_t unit, rill_int128 *out,
                     rill_ahead *ahead) {
    /* Baseline x86-64 cannot shift each lane by its own count. Between these units, numbers that
     * are not normal are out of range. */
    if (FORM_BYTES == 16 || unit < -1074 || unit > 908) return false;
    fetcher f = claim(ahead, n / LINE_OF_DOUBLES, 2, in);
    u64v misfits = {0};
    size_t i = 0;
    for (; i + LINE_OF_DOUBLES <= n; i += LINE_OF_DOUBLES) {
        fetch(&f);
        UNROLLED for (size_t j = 0; j < LINE_OF_DOUBLES; j += LANES) misfits |=
            fix(load(in + i + j), unit, out + i + j);
    }
    for (; i < n; i += LANES)
        misfits |= fix(load_part(in + i, (n - i) * sizeof *in), unit, out + i);
    return !any_bit(misfits);
}

#endif
