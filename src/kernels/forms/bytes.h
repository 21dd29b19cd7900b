/* Byte order. */
#ifndef RILL_KERNELS_FORMS_BYTES_H
#define RILL_KERNELS_FORMS_BYTES_H

#include "kernels/forms/vector.h"

INLINE u64v lanes_swapped(u64v v, size_t size) {
#if FORM_BYTES > 16
    i8v order;
    UNROLLED for (size_t i = 0; i < 16; i++) {
        UNROLLED for (size_t at = i; at < FORM_BYTES; at += 16) order[at] =
            (int8_t)(i ^ (size - 1));
    }
    return (u64v)NATIVE(shuffle_epi8)((native)v, (native)order);
#else
    v = (v & 0x00ff00ff00ff00ffU) << 8 | (v >> 8 & 0x00ff00ff00ff00ffU);
    if (size > 2) v = (v & 0x0000ffff0000ffffU) << 16 | (v >> 16 & 0x0000ffff0000ffffU);
    return size > 4 ? v << 32 | v >> 32 : v;
#endif
}

INLINE void swap_lanes(const char *in, size_t size, size_t bytes, char *out) {
    size_t at = 0;
    for (; at + FORM_BYTES <= bytes; at += FORM_BYTES)
        store(out + at, lanes_swapped(load(in + at), size));
    if (at < bytes) store(out + at, lanes_swapped(load_tail(in + at, bytes - at), size));
}

KERNEL void swap_bytes(const void *in, size_t size, size_t n, void *out) {
    switch (size) {
    case 2: swap_lanes(in, 2, 2 * n, out); break;
    case 4: swap_lanes(in, 4, 4 * n, out); break;
    default: swap_lanes(in, 8, 8 * n, out); break;
    }
}

#endif
