/* Masks that keep an interval of keys. One subtraction and one comparison serve every type. */
#ifndef RILL_KERNELS_FORMS_KEY_MASKS_H
#define RILL_KERNELS_FORMS_KEY_MASKS_H

#include "kernels/forms/vector.h"
#include "kernels/key.h"

INLINE u64v lane_difference(u64v a, u64v b, size_t size) {
    typedef VECTOR(uint8_t) u8v;
    typedef VECTOR(uint16_t) u16v;
    if (size == 1) return (u64v)((u8v)a - (u8v)b);
    if (size == 2) return (u64v)((u16v)a - (u16v)b);
    if (size == 4) return (u64v)((u32v)a - (u32v)b);
    return a - b;
}

/* All ones in each lane that lies outside. `first` and `span` have their sign bits flipped, which
 * makes the signed comparison an unsigned one. */
INLINE u64v lanes_outside(u64v v, size_t size, bool floats, u64v first, u64v span) {
    if (floats) v ^= above((u64v){0}, v, size) & ~sign_bits(size);
    return above(lane_difference(v, first, size), span, size);
}

/* Writes a byte for each lane, which is not 0 unless the lane is set. */
INLINE void store_unset_lanes(u64v set, size_t size, uint8_t *mask) {
#if FORM_BYTES == 64
    const native v = (native)~set;
    if (size == 1) store(mask, ~set);
    if (size == 2) _mm256_storeu_si256((void *)mask, _mm512_cvtepi16_epi8(v));
    if (size == 4) _mm_storeu_si128((void *)mask, _mm512_cvtepi32_epi8(v));
    if (size == 8) _mm_storel_epi64((void *)mask, _mm512_cvtepi64_epi8(v));
#elif FORM_BYTES == 32
    const native v = (native)~set;
    const __m128i low = _mm256_castsi256_si128(v);
    const __m128i high = _mm256_extracti128_si256(v, 1);
    __m128i bytes = _mm_packs_epi16(low, high);
    for (size_t width = size; width > 2; width /= 2) bytes = _mm_packs_epi16(bytes, bytes);
    memcpy(mask, size == 1 ? (const void *)&v : &bytes, FORM_BYTES / size);
#else
    const i8v bytes = (i8v)~set;
    UNROLLED for (size_t i = 0; i < FORM_BYTES / size; i++) mask[i] = (uint8_t)bytes[i * size];
#endif
}

INLINE bool mask_lanes(const char *in, size_t size, bool floats, size_t n, uint64_t first,
                       uint64_t span, uint8_t *mask, rill_ahead *ahead) {
    const u64v firsts = (u64v){0} + (repeated(first, size) ^ sign_bits(size));
    const u64v spans = (u64v){0} + (repeated(span, size) ^ sign_bits(size));
    const size_t lines = n * size / LINE;
    fetcher f = claim(ahead, lines, 1, in);
    u64v any = {0};
    for (size_t line = 0; line < lines; line++) {
        fetch(&f);
        UNROLLED for (size_t part = 0; part < LINE / FORM_BYTES; part++) {
            const u64v outside = lanes_outside(load(in), size, floats, firsts, spans);
            store_unset_lanes(outside, size, mask);
            any |= outside;
            in += FORM_BYTES;
            mask += FORM_BYTES / size;
        }
    }
    const size_t rest = n % (LINE / size);
    for (size_t at = 0; at < rest * size; at += FORM_BYTES) {
        const u64v v = load_tail(in + at, rest * size - at);
        store_unset_lanes(lanes_outside(v, size, floats, firsts, spans), size, mask + at / size);
    }
    return !any_bit(any) && !(rest && memchr(mask, 0, rest));
}

KERNEL bool mask_keys(const void *in, rill_kind kind, size_t n, int64_t first, uint64_t span,
                      uint8_t *mask, rill_ahead *ahead) {
    if (kind == RILL_F64) return mask_lanes(in, 8, true, n, (uint64_t)first, span, mask, ahead);
    if (kind == RILL_F32) return mask_lanes(in, 4, true, n, (uint64_t)first, span, mask, ahead);
    /* Integers are as far apart as their keys. */
    const uint64_t bits = (uint64_t)rill_key_flip(first, kind);
    switch (rill_number_size(kind)) {
    case 1: return mask_lanes(in, 1, false, n, bits, span, mask, ahead);
    case 2: return mask_lanes(in, 2, false, n, bits, span, mask, ahead);
    case 4: return mask_lanes(in, 4, false, n, bits, span, mask, ahead);
    default: return mask_lanes(in, 8, false, n, bits, span, mask, ahead);
    }
}

#endif
