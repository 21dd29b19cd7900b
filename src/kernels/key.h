/* A number's key is a signed integer of its width that sorts as the number does. -0.0 is below
 * 0.0, and NaNs lie beyond the infinity of their sign. */
#ifndef RILL_KERNELS_KEY_H
#define RILL_KERNELS_KEY_H

#include "base/arith.h"
#include "base/type.h"

#include <string.h>

static inline size_t rill_number_size(rill_kind kind) {
    if (rill_is_float(kind)) return kind == RILL_F32 ? 4 : 8;
    return (size_t)1 << ((unsigned)kind - RILL_I8) % 4;
}

/* Turns a number's bits, sign-extended, into its key, or a key back into those bits. */
static inline int64_t rill_key_flip(int64_t bits, rill_kind kind) {
    const int64_t magnitude = INT64_MAX >> (64 - 8 * rill_number_size(kind));
    if (rill_is_float(kind)) return bits ^ (bits >> 63 & magnitude);
    return rill_is_signed(kind) ? bits : bits ^ ~magnitude;
}

static inline int64_t rill_key_at(const void *in, rill_kind kind, size_t i) {
    const size_t size = rill_number_size(kind);
    const char *const at = (const char *)in + i * size;
    union {
        int8_t i8;
        int16_t i16;
        int32_t i32;
        int64_t i64;
    } bits;
    switch (size) {
    case 1: memcpy(&bits, at, 1); return rill_key_flip(bits.i8, kind);
    case 2: memcpy(&bits, at, 2); return rill_key_flip(bits.i16, kind);
    case 4: memcpy(&bits, at, 4); return rill_key_flip(bits.i32, kind);
    default: memcpy(&bits, at, 8); return rill_key_flip(bits.i64, kind);
    }
}

/* The value of in[i], for an integer kind. */
static inline rill_int128 rill_integer_at(const void *in, rill_kind kind, size_t i) {
    const rill_int128 bias = (rill_int128)!rill_is_signed(kind) << (8 * rill_number_size(kind) - 1);
    return rill_key_at(in, kind, i) + bias;
}

/* An integer in 64 bits, sign-extended if it is signed. */
static inline __attribute__((always_inline)) uint64_t rill_widened_at(const void *in,
                                                                      rill_kind kind, size_t i) {
    switch (kind) {
    case RILL_I8: return (uint64_t)((const int8_t *)in)[i];
    case RILL_I16: return (uint64_t)((const int16_t *)in)[i];
    case RILL_I32: return (uint64_t)((const int32_t *)in)[i];
    case RILL_U8: return ((const uint8_t *)in)[i];
    case RILL_U16: return ((const uint16_t *)in)[i];
    case RILL_U32: return ((const uint32_t *)in)[i];
    default: return ((const uint64_t *)in)[i];
    }
}

/* Writes the number that has the key. */
static inline void rill_key_store(int64_t key, rill_kind kind, void *out) {
    const int64_t bits = rill_key_flip(key, kind);
    switch (rill_number_size(kind)) {
    case 1: memcpy(out, &(uint8_t){(uint8_t)bits}, 1); break;
    case 2: memcpy(out, &(uint16_t){(uint16_t)bits}, 2); break;
    case 4: memcpy(out, &(uint32_t){(uint32_t)bits}, 4); break;
    default: memcpy(out, &bits, 8); break;
    }
}

static inline bool rill_key_is_nan(int64_t key, rill_kind kind) {
    const int64_t infinity = kind == RILL_F32 ? 0x7f800000 : 0x7ff0000000000000;
    return rill_is_float(kind) && (key > infinity || key < ~infinity);
}

#endif
