/* Writing past the caches, which saves reading the old contents first. */
#ifndef RILL_KERNELS_FORMS_STREAMING_H
#define RILL_KERNELS_FORMS_STREAMING_H

#include "kernels/forms/vector.h"

/* `to` is aligned to a vector. */
INLINE void store_far(void *to, u64v v) {
#if FORM_BYTES == 64
    _mm512_stream_si512(to, (native)v);
#elif FORM_BYTES == 32
    _mm256_stream_si256(to, (native)v);
#else
    store(to, v);
#endif
}

INLINE void settle_far(void) {
#if FORM_BYTES > 16
    _mm_sfence();
#endif
}

INLINE void copy_far(void *to, const void *from, size_t bytes, rill_ahead *ahead) {
    char *const out = to;
    const char *const in = from;
    size_t at = rill_least(-(uintptr_t)to % LINE, bytes);
    if (at) memcpy(out, in, at);
    fetcher f = claim(ahead, (bytes - at) / LINE, 0, in);
    for (; at + LINE <= bytes; at += LINE) {
        fetch(&f);
        UNROLLED for (size_t k = 0; k < LINE; k += FORM_BYTES) {
            store_far(out + at + k, load(in + at + k));
        }
    }
    if (at < bytes) memcpy(out + at, in + at, bytes - at);
}

#endif
