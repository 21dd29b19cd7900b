/* Work on a batch that keeps its mask. */
#ifndef RILL_KERNELS_FORMS_MASKS_H
#define RILL_KERNELS_FORMS_MASKS_H

#include "kernels/forms/vector.h"

KERNEL size_t count_kept(const uint8_t *mask, size_t n) {
    typedef VECTOR(uint8_t) u8v;
    u8v counts = {0}; /* at most RILL_KERNEL_MAX / 16 in a lane */
    size_t i = 0;
    for (; i + FORM_BYTES <= n; i += FORM_BYTES) counts -= (u8v)((u8v)load(mask + i) != 0);
    const uint64_t even = 0x00ff00ff00ff00ff;
    const u64v pairs = ((u64v)counts & even) + ((u64v)counts >> 8 & even);
    size_t kept = add_lanes(pairs) * 0x0001000100010001 >> 48;
    for (; i < n; i++) kept += mask[i] != 0;
    return kept;
}

KERNEL void mask_both(uint8_t *mask, const uint8_t *other, size_t n) {
    for (size_t i = 0; i < n; i += FORM_BYTES)
        store(mask + i, load(mask + i) & (u64v)((i8v)load(other + i) != 0));
}

/* All ones in each lane of `size` bytes whose byte of the mask is 0. */
INLINE u64v dropped_lanes(const uint8_t *mask, size_t size) {
    if (size == 1) return (u64v)((i8v)load(mask) == 0);
#if FORM_BYTES > 16
    const __m128i bytes = _mm_loadu_si128((const void *)mask);
    if (size == 4) return (u64v)((i32v)NATIVE(cvtepu8_epi32)(bytes) == 0);
    if (size == 8) return (u64v)((i64v)NATIVE(cvtepu8_epi64)(bytes) == 0);
#endif
    i8v lanes;
    for (size_t i = 0; i < FORM_BYTES; i++) lanes[i] = (int8_t)mask[i / size];
    return (u64v)(lanes == 0);
}

INLINE void fill_lanes(const char *in, size_t size, const uint8_t *mask, size_t n, uint64_t filler,
                       char *out) {
    const u64v fillers = (u64v){0} + repeated(filler, size);
    const size_t lanes = FORM_BYTES / size;
    size_t i = 0;
    for (; i + lanes <= n; i += lanes)
        store(out + i * size, blend(load(in + i * size), fillers, dropped_lanes(mask + i, size)));
    if (i < n)
        store(out + i * size, blend(load_tail(in + i * size, (n - i) * size), fillers,
                                    dropped_lanes(mask + i, size)));
}

KERNEL void fill_dropped(const void *in, size_t size, const uint8_t *mask, size_t n,
                         uint64_t filler, void *out) {
    switch (size) {
    case 1: fill_lanes(in, 1, mask, n, filler, out); break;
    case 2: fill_lanes(in, 2, mask, n, filler, out); break;
    case 4: fill_lanes(in, 4, mask, n, filler, out); break;
    default: fill_lanes(in, 8, mask, n, filler, out); break;
    }
}

#endif
