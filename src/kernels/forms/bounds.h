/* Extremes, found on keys so that one integer comparison serves every type. */
#ifndef RILL_KERNELS_FORMS_BOUNDS_H
#define RILL_KERNELS_FORMS_BOUNDS_H

#include "kernels/forms/vector.h"
#include "kernels/key.h"

INLINE u64v keys_of(u64v v, rill_kind kind) {
    if (kind == RILL_F64) return v ^ ((u64v)((i64v)v >> 63) & INT64_MAX);
    if (kind == RILL_F32) return v ^ (u64v)(((i32v)v >> 31) & INT32_MAX);
    return rill_is_signed(kind) ? v : v ^ sign_bits(rill_number_size(kind));
}

INLINE void include(rill_bounds *b, int64_t least, int64_t greatest) {
    b->least = least < b->least ? least : b->least;
    b->greatest = greatest > b->greatest ? greatest : b->greatest;
}

INLINE void include_each(rill_bounds *b, const char *in, rill_kind kind, size_t n) {
    for (size_t i = 0; i < n; i++) {
        const int64_t key = rill_key_at(in, kind, i);
        include(b, key, key);
    }
}

/* The keys of a line are compared among themselves first, which shortens the chain of latencies. */
INLINE void include_line(u64v *least, u64v *greatest, const char *line, rill_kind kind) {
    const size_t size = rill_number_size(kind);
    u64v low = keys_of(load(line), kind);
    u64v high = low;
    UNROLLED for (size_t at = FORM_BYTES; at < LINE; at += FORM_BYTES) {
        const u64v keys = keys_of(load(line + at), kind);
        low = lesser(low, keys, size);
        high = greater(high, keys, size);
    }
    *least = lesser(*least, low, size);
    *greatest = greater(*greatest, high, size);
}

INLINE rill_bounds bounds_of(const char *in, rill_kind kind, size_t n, rill_ahead *ahead) {
    const size_t size = rill_number_size(kind);
    const size_t lines = n * size / LINE;
    /* Baseline x86-64 cannot compare 64-bit lanes, and imitating that is slower than scalars. */
    const bool scalar = FORM_BYTES == 16 && size == 8;
    fetcher f = claim(ahead, lines, 0, in);
    rill_bounds b = {INT64_MAX, INT64_MIN};
    u64v greatest = (u64v){0} + sign_bits(size);
    u64v least = ~greatest;
    for (size_t line = 0; line < lines; line++) {
        fetch(&f);
        if (scalar)
            include_each(&b, in + line * LINE, kind, LINE / size);
        else
            include_line(&least, &greatest, in + line * LINE, kind);
    }
    /* Gathers the extremes of each 64 bits at their top. */
    UNROLLED for (size_t bits = 32; bits >= 8 * size; bits /= 2) {
        least = lesser(least, least << bits, size);
        greatest = greater(greatest, greatest << bits, size);
    }
    const size_t spare = 64 - 8 * size;
    UNROLLED for (size_t i = 0; i < LANES; i++) {
        include(&b, (int64_t)least[i] >> spare, (int64_t)greatest[i] >> spare);
    }
    include_each(&b, in + lines * LINE, kind, n % (LINE / size));
    return b;
}

KERNEL rill_bounds key_bounds(const void *in, rill_kind kind, size_t n, rill_ahead *ahead) {
    switch (kind) {
    case RILL_I8: return bounds_of(in, RILL_I8, n, ahead);
    case RILL_I16: return bounds_of(in, RILL_I16, n, ahead);
    case RILL_I32: return bounds_of(in, RILL_I32, n, ahead);
    case RILL_I64: return bounds_of(in, RILL_I64, n, ahead);
    case RILL_U8: return bounds_of(in, RILL_U8, n, ahead);
    case RILL_U16: return bounds_of(in, RILL_U16, n, ahead);
    case RILL_U32: return bounds_of(in, RILL_U32, n, ahead);
    case RILL_U64: return bounds_of(in, RILL_U64, n, ahead);
    case RILL_F32: return bounds_of(in, RILL_F32, n, ahead);
    default: return bounds_of(in, RILL_F64, n, ahead);
    }
}

/* Skips the whole vectors from index i on that do not hold `bits`. */
INLINE size_t skip_others(const char *in, size_t size, size_t i, size_t n, uint64_t bits) {
    for (; i + FORM_BYTES / size <= n; i += FORM_BYTES / size) {
        /* Only a lane of zeros gains a sign bit when 1 is taken from it. */
        const u64v differ = load(in + i * size) ^ repeated(bits, size);
        if (any_bit((differ - repeated(1, size)) & ~differ & sign_bits(size))) break;
    }
    return i;
}

KERNEL size_t find_key(const void *in, rill_kind kind, size_t from, size_t n, int64_t key) {
    const uint64_t bits = (uint64_t)rill_key_flip(key, kind);
    size_t i;
    switch (rill_number_size(kind)) {
    case 1: i = skip_others(in, 1, from, n, bits); break;
    case 2: i = skip_others(in, 2, from, n, bits); break;
    case 4: i = skip_others(in, 4, from, n, bits); break;
    default: i = skip_others(in, 8, from, n, bits); break;
    }
    while (i < n && rill_key_at(in, kind, i) != key) i++;
    return i;
}

#endif
