/* Copying numbers while checking that they are in order. */
#ifndef RILL_KERNELS_SORT_RUNS_H
#define RILL_KERNELS_SORT_RUNS_H

#include "kernels/forms/streaming.h"
#include "kernels/sort/words.h"

INLINE i64v load_along(const char *in, ptrdiff_t step) {
    if (step > 0) return (i64v)load(in);
    const u64v v = load(in + 8 - FORM_BYTES);
#if FORM_BYTES == 64
    return (i64v)_mm512_permutexvar_epi64((native)(i64v){7, 6, 5, 4, 3, 2, 1, 0}, (native)v);
#elif FORM_BYTES == 32
    return (i64v)_mm256_permute4x64_epi64((native)v, 0x1b);
#else
    return (i64v)(u64v){v[1], v[0]};
#endif
}

INLINE bool copy_along(const char *in, rill_kind kind, ptrdiff_t step, rill_copying how, size_t n,
                       char *out) {
    const size_t size = rill_number_size(kind);
    const ptrdiff_t stride = step * (ptrdiff_t)size;
    i64v falls = {0};
    size_t i = 0;
    for (; size == 8 && i + LANES <= n; i += LANES, in += stride * (ptrdiff_t)LANES) {
        const uintptr_t soon = (uintptr_t)in + (uintptr_t)(step * RILL_AHEAD_SHARED_DISTANCE);
        __builtin_prefetch((const void *)soon); /* NOLINT(performance-no-int-to-ptr) */
        const i64v bits = load_along(in, step);
        const i64v next = load_along(in + stride, step);
        falls |= (words_of(bits, kind) ^ how.flip) > (words_of(next, kind) ^ how.flip);
        if (how.far)
            store_far(out + 8 * i, (u64v)bits);
        else
            store(out + 8 * i, (u64v)bits);
    }
    if (how.far) settle_far();
    bool fell = any_bit((u64v)falls);
    for (; i < n; i++, in += stride) {
        fell |= (word_at(in, kind, 0) ^ how.flip) > (word_at(in + stride, kind, 0) ^ how.flip);
        memcpy(out + i * size, in, size);
    }
    return !fell;
}

INLINE void copy_run_of(const char *in, rill_kind kind, rill_copying how, size_t n, char *out,
                        bool *ordered) {
    *ordered = how.backwards ? copy_along(in, kind, -1, how, n, out)
                             : copy_along(in, kind, 1, how, n, out);
}

KERNEL __attribute__((flatten)) bool copy_run(const void *in, rill_kind kind, rill_copying how,
                                              size_t n, void *out) {
    bool ordered;
    FOR_KIND(copy_run_of, in, kind, how, n, out, &ordered)
    return ordered;
}

#endif
