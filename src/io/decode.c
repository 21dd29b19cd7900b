#include "io/decode.h"

#include <string.h>

typedef void converter(void *restrict to, const void *restrict from, size_t n);

#define CONVERTER(name, In, Out, expression)                                   \
    static void name(void *restrict to, const void *restrict from, size_t n) { \
        for (size_t block = 0; block < n; block += RILL_DECODE_BLOCK)          \
            for (size_t i = 0; i < RILL_DECODE_BLOCK; i++) {                   \
                const In x = ((const In *)from)[block + i];                    \
                ((Out *)to)[block + i] = (Out)(expression);                    \
            }                                                                  \
    }

static inline float half_value(uint16_t half) {
    const uint32_t magnitude = half & 0x7FFFU;
    const float tiny = (float)(int32_t)magnitude * 0x1p-24F;
    uint32_t subnormal;
    memcpy(&subnormal, &tiny, sizeof tiny);
    /* The exponent's bias grows by 112, and twice that takes all ones to all ones. */
    const uint32_t normal = (magnitude << 13) + (magnitude >= 0x7C00 ? 224U << 23 : 112U << 23);
    const uint32_t is_normal = 0U - (magnitude >= 0x400);
    const uint32_t bits = (normal & is_normal) | (subnormal & ~is_normal) | (half & 0x8000U) << 16;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

CONVERTER(swap_2, uint16_t, uint16_t, __builtin_bswap16(x))
CONVERTER(swap_4, uint32_t, uint32_t, __builtin_bswap32(x))
CONVERTER(swap_8, uint64_t, uint64_t, __builtin_bswap64(x))
CONVERTER(from_bool, uint8_t, uint8_t, x != 0)
CONVERTER(from_half, uint16_t, float, half_value(x))

/* A kind that is widened has at most 32 bits, so a double carries it exactly. */
CONVERTER(from_i8, int8_t, double, x)
CONVERTER(from_i16, int16_t, double, x)
CONVERTER(from_i32, int32_t, double, x)
CONVERTER(from_u8, uint8_t, double, x)
CONVERTER(from_u16, uint16_t, double, x)
CONVERTER(from_u32, uint32_t, double, x)
CONVERTER(from_f32, float, double, x)
CONVERTER(to_i16, double, int16_t, x)
CONVERTER(to_i32, double, int32_t, x)
CONVERTER(to_i64, double, int64_t, x)
CONVERTER(to_u16, double, uint16_t, x)
CONVERTER(to_u32, double, uint32_t, x)
CONVERTER(to_u64, double, uint64_t, x)
CONVERTER(to_f32, double, float, x)

static converter *const swaps[] = {[2] = swap_2, [4] = swap_4, [8] = swap_8};

static converter *const to_double[RILL_F64 + 1] = {
    [RILL_I8] = from_i8,   [RILL_I16] = from_i16, [RILL_I32] = from_i32, [RILL_U8] = from_u8,
    [RILL_U16] = from_u16, [RILL_U32] = from_u32, [RILL_F32] = from_f32,
};

static converter *const from_double[RILL_F64 + 1] = {
    [RILL_I16] = to_i16, [RILL_I32] = to_i32, [RILL_I64] = to_i64, [RILL_U16] = to_u16,
    [RILL_U32] = to_u32, [RILL_U64] = to_u64, [RILL_F32] = to_f32,
};

static const void *apply(const rill_decoder *decoder, converter *step, const void *from, size_t n) {
    void *to = decoder->scratch[from == decoder->scratch[0]];
    step(to, from, n);
    return to;
}

const void *rill_decode(const rill_decoder *decoder, const void *values, size_t n, rill_dtype dtype,
                        rill_kind kind) {
    if (dtype.swapped) values = apply(decoder, swaps[dtype.size], values, n);
    if (dtype.letter == 'b') values = apply(decoder, from_bool, values, n);
    if (dtype.letter == 'f' && dtype.size == 2) values = apply(decoder, from_half, values, n);
    const rill_kind own = rill_dtype_kind(dtype);
    if (own == kind) return values;
    values = apply(decoder, to_double[own], values, n);
    return kind == RILL_F64 ? values : apply(decoder, from_double[kind], values, n);
}
