#include "io/unpack.h"

#include "kernels/key.h"

typedef void converter(void *restrict to, const void *restrict from, size_t n);

#define CONVERTER(name, In, Out, expression)                                   \
    static void name(void *restrict to, const void *restrict from, size_t n) { \
        for (size_t block = 0; block < n; block += RILL_UNPACK_BLOCK)          \
            for (size_t i = 0; i < RILL_UNPACK_BLOCK; i++) {                   \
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

CONVERTER(from_bool, uint8_t, uint8_t, x != 0)
CONVERTER(from_half, uint16_t, float, half_value(x))

/* A kind that is widened has at most 32 bits, so a double carries it exactly. */
CONVERTER(to_i16, double, int16_t, x)
CONVERTER(to_i32, double, int32_t, x)
CONVERTER(to_i64, double, int64_t, x)
CONVERTER(to_u16, double, uint16_t, x)
CONVERTER(to_u32, double, uint32_t, x)
CONVERTER(to_u64, double, uint64_t, x)
CONVERTER(to_f32, double, float, x)

static converter *const from_double[RILL_F64 + 1] = {
    [RILL_I16] = to_i16, [RILL_I32] = to_i32, [RILL_I64] = to_i64, [RILL_U16] = to_u16,
    [RILL_U32] = to_u32, [RILL_U64] = to_u64, [RILL_F32] = to_f32,
};

static void *other_than(const rill_unpacker *unpacker, const void *values) {
    return unpacker->scratch[values == unpacker->scratch[0]];
}

static const void *apply(const rill_unpacker *unpacker, converter *step, const void *from,
                         size_t n) {
    void *const to = other_than(unpacker, from);
    step(to, from, n);
    return to;
}

static const void *as_numbers(const rill_unpacker *unpacker, const void *values, size_t n,
                              rill_dtype dtype) {
    if (dtype.swapped) {
        rill_kernels()->swap_bytes(values, dtype.size, n, unpacker->scratch[0]);
        values = unpacker->scratch[0];
    }
    if (dtype.letter == 'b') return apply(unpacker, from_bool, values, n);
    return dtype.letter == 'f' && dtype.size == 2 ? apply(unpacker, from_half, values, n) : values;
}

/* Null if all are valid. */
static const uint8_t *valid_among(const rill_unpacker *unpacker, const void *values, size_t n,
                                  const rill_cf *cf) {
    const rill_kernel_table *const kernels = rill_kernels();
    rill_ahead nothing = {0};
    bool any = false;
    for (const rill_key_range *r = cf->valid; r < cf->valid + cf->valid_count; r++) {
        if (rill_mask_range(kernels, r, values, cf->stored, n, unpacker->masks[any], &nothing))
            continue;
        if (any) kernels->mask_both(unpacker->masks[0], unpacker->masks[1], n);
        any = true;
    }
    return any ? unpacker->masks[0] : NULL;
}

static void unpack(double *restrict to, const double *restrict from, size_t n, double scale,
                   double offset) {
#pragma omp simd
    for (size_t i = 0; i < n; i++) to[i] = from[i] * scale + offset;
}

static const void *widened(const rill_unpacker *unpacker, const void *values, size_t n,
                           const rill_cf *cf) {
    const bool scaled = cf->applied & RILL_CF_SCALE;
    if (cf->stored == unpacker->kind && !scaled) return values;
    if (cf->stored != RILL_F64) {
        double *const doubles = other_than(unpacker, values);
        rill_kernels()->to_doubles(values, cf->stored, n, doubles);
        values = doubles;
    }
    if (unpacker->kind != RILL_F64) return apply(unpacker, from_double[unpacker->kind], values, n);
    if (!scaled) return values;
    unpack(other_than(unpacker, values), values, n, cf->scale, cf->offset);
    return other_than(unpacker, values);
}

const void *rill_unpack(const rill_unpacker *unpacker, const void *values, size_t n,
                        rill_dtype dtype, const rill_cf *cf, const uint8_t **mask) {
    values = as_numbers(unpacker, values, n, dtype);
    const uint8_t *const valid = cf->valid_count ? valid_among(unpacker, values, n, cf) : NULL;
    values = widened(unpacker, values, n, cf);
    if (!valid) return values;
    if (rill_is_integer(unpacker->kind)) {
        *mask = valid;
        return values;
    }
    const uint64_t nan = unpacker->kind == RILL_F32 ? 0x7fc00000U : 0x7ff8000000000000U;
    void *const out = other_than(unpacker, values);
    rill_kernels()->fill_dropped(values, rill_number_size(unpacker->kind), valid, n, nan, out);
    return out;
}
