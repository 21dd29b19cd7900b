/* What the kernel bodies share: vectors of FORM_BYTES bytes, and prefetching. */
#ifndef RILL_KERNELS_FORMS_VECTOR_H
#define RILL_KERNELS_FORMS_VECTOR_H

#include "base/arith.h"
#include "kernels/kernels.h"

#include <float.h>
#include <string.h>

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || __FINITE_MATH_ONLY__
#error "rill's exact arithmetic cannot be built with -ffast-math or its parts"
#endif
#if FLT_EVAL_METHOD == 2
#error "rill's exact arithmetic needs doubles that are evaluated as doubles"
#endif

#ifdef FORM_BYTES
#include <immintrin.h>
#else
#define FORM_BYTES 16
#define FORM_TARGET
#endif

#define KERNEL static FORM_TARGET
/* Inlined by force, so that constant arguments select code. */
#define INLINE static inline __attribute__((always_inline)) FORM_TARGET
#define UNROLLED _Pragma("GCC unroll 16")
#define VECTOR(T) T __attribute__((vector_size(FORM_BYTES)))

typedef VECTOR(double) f64v;
typedef VECTOR(float) f32v;
typedef VECTOR(int64_t) i64v;
typedef VECTOR(uint64_t) u64v;
typedef VECTOR(int32_t) i32v;
typedef VECTOR(uint32_t) u32v;

/* LANES counts those of 64 bits. Loops advance by a LINE of input. */
#define LANES ((size_t)FORM_BYTES / 8)
#define LINE ((size_t)RILL_CACHE_LINE)

INLINE u64v load(const void *from) {
    u64v v;
    memcpy(&v, from, sizeof v);
    return v;
}

INLINE void store(void *to, u64v v) {
    memcpy(to, &v, sizeof v);
}

INLINE uint64_t or_lanes(u64v v) {
    uint64_t all = 0;
    UNROLLED for (size_t i = 0; i < LANES; i++) all |= v[i];
    return all;
}

/* Two cursors into the bytes that the source wants, each moved by at most a line a step. */
typedef struct fetcher {
    uintptr_t at[2];
    size_t stride[2];
} fetcher;

/* Claims up to 1 / 2^share of two ranges, to be fetched over `steps` steps. A cursor with nothing
 * to do rests on `idle`, which is in the cache. */
INLINE fetcher claim(rill_ahead *ahead, size_t steps, unsigned share, const void *idle) {
    fetcher f = {{(uintptr_t)idle, (uintptr_t)idle}, {0, 0}};
    if (steps == 0) return f;
    uint32_t range = 0;
    UNROLLED for (size_t i = 0; i < 2; i++) {
        while (range < ahead->arrays && ahead->bytes[range] == 0) range++;
        if (range >= ahead->arrays) break;
        const size_t wanted = rill_least(ahead->bytes[range] >> share, steps * LINE);
        f.at[i] = ahead->at[range];
        f.stride[i] = (uint32_t)(wanted + steps - 1) / (uint32_t)steps;
        ahead->at[range] += wanted;
        ahead->bytes[range] -= wanted;
        if (share > 0 || ahead->arrays > 1) range++;
    }
    return f;
}

INLINE void fetch(fetcher *f) {
    UNROLLED for (size_t i = 0; i < 2; i++) {
        __builtin_prefetch((const void *)f->at[i]); /* NOLINT(performance-no-int-to-ptr) */
        f->at[i] += f->stride[i];
    }
}

#endif
