/* Exact sums of integers. Signed ones are made unsigned by a bias, which is taken off at the end.
 */
#ifndef RILL_KERNELS_FORMS_INTEGER_SUMS_H
#define RILL_KERNELS_FORMS_INTEGER_SUMS_H

#include "kernels/forms/vector.h"
#include "kernels/key.h"

/* A sum of 64-bit lanes. `wrapped` overflows, and the sum of the upper halves says by how much. */
typedef struct tally {
    u64v wrapped;
    u64v upper;
} tally;

INLINE void tally_add(tally *t, u64v v) {
    t->wrapped += v;
    t->upper += v >> 32;
}

/* The sum of the lower halves, plus that of the upper halves times 2^weight. */
INLINE rill_int128 tally_total(const tally *t, unsigned weight) {
    const uint64_t upper = add_lanes(t->upper);
    return (add_lanes(t->wrapped) - (upper << 32)) + ((rill_int128)upper << weight);
}

/* Of the lower half of each lane. */
INLINE u64v square_halves(u64v v) {
#if FORM_BYTES > 16
    return (u64v)NATIVE(mul_epu32)((native)v, (native)v);
#else
    return (v & UINT32_MAX) * (v & UINT32_MAX);
#endif
}

INLINE void tally_numbers(tally *sum, tally *squares, u64v v, size_t size) {
    if (squares) {
        const uint64_t ones = UINT64_MAX >> (64 - 8 * size);
        UNROLLED for (size_t bit = 0; bit < 64; bit += 8 * size) {
            const u64v square = square_halves(v >> bit & ones);
            tally_add(squares, square);
        }
    }
    if (size == 1) v = (v & repeated(0xff, 2)) + (v >> 8 & repeated(0xff, 2));
    if (size <= 2) v = (v & repeated(0xffff, 4)) + (v >> 16 & repeated(0xffff, 4));
    tally_add(sum, v);
}

/* `squared` is for sizes up to 4. */
INLINE rill_int128 sum_sized(const char *in, size_t size, bool is_signed, size_t n, bool squared,
                             rill_wide *squares, rill_ahead *ahead) {
    const uint64_t flip = is_signed ? sign_bits(size) : 0;
    const size_t bytes = n * size;
    fetcher f = claim(ahead, bytes / LINE, 0, in);
    tally first = {{0}, {0}};
    tally second = {{0}, {0}};
    size_t at = 0;
    for (; at + LINE <= bytes; at += LINE) {
        fetch(&f);
        UNROLLED for (size_t k = 0; k < LINE; k += FORM_BYTES) {
            tally_numbers(&first, squared ? &second : NULL, load(in + at + k) ^ flip, size);
        }
    }
    for (; at < bytes; at += FORM_BYTES)
        tally_numbers(&first, squared ? &second : NULL, load_tail(in + at, bytes - at) ^ flip,
                      size);

    const rill_int128 bias = (rill_int128)is_signed << (8 * size - 1);
    const rill_int128 all_bias = bias * (at / size); /* the padding has it too */
    const rill_int128 sum = tally_total(&first, size == 8 ? 32 : 0) - all_bias;
    if (squared)
        rill_wide_add_scaled(squares, tally_total(&second, 32) - bias * (2 * sum + all_bias), 0);
    return sum;
}

INLINE void add_long_squares(rill_wide *squares, const char *in, bool is_signed, size_t n) {
    rill_int128 low = 0;
    rill_int128 high = 0;
    for (size_t i = 0; i < n; i++) {
        uint64_t x;
        memcpy(&x, in + i * sizeof x, sizeof x);
        const rill_uint128 square =
            is_signed ? (rill_uint128)((rill_int128)(int64_t)x * (int64_t)x) : (rill_uint128)x * x;
        low += (uint64_t)square;
        high += (uint64_t)(square >> 64);
    }
    rill_wide_add_scaled(squares, low, 0);
    rill_wide_add_scaled(squares, high, 64);
}

INLINE rill_int128 sum_short(const char *in, size_t size, bool is_signed, size_t n,
                             rill_wide *squares, rill_ahead *ahead) {
    return squares ? sum_sized(in, size, is_signed, n, true, squares, ahead)
                   : sum_sized(in, size, is_signed, n, false, NULL, ahead);
}

KERNEL rill_int128 sum_integers(const void *in, rill_kind kind, size_t n, rill_wide *squares,
                                rill_ahead *ahead) {
    const bool is_signed = rill_is_signed(kind);
    switch (rill_number_size(kind)) {
    case 1: return sum_short(in, 1, is_signed, n, squares, ahead);
    case 2: return sum_short(in, 2, is_signed, n, squares, ahead);
    case 4: return sum_short(in, 4, is_signed, n, squares, ahead);
    default: break;
    }
    if (squares && is_signed) add_long_squares(squares, in, true, n);
    if (squares && !is_signed) add_long_squares(squares, in, false, n);
    return sum_sized(in, 8, is_signed, n, false, NULL, ahead);
}

#endif
