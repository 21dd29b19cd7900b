/* What the kernel bodies share: vectors of FORM_BYTES bytes, and prefetching. */
#ifndef RILL_KERNELS_FORMS_VECTOR_H
#define RILL_KERNELS_FORMS_VECTOR_H

#include "base/arith.h"
#include "kernels/kernels.h"

#include <float.h>
#include <string.h>

#ifdef FORM_BYTES
#include <immintrin.h>
#if FORM_BYTES == 64
#define NATIVE(name) _mm512_##name
typedef __m512i native;
#else
#define NATIVE(name) _mm256_##name
typedef __m256i native;
#endif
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
typedef VECTOR(int8_t) i8v;
typedef VECTOR(int16_t) i16v;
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

/* gcc would otherwise load a vector afresh for each of its uses. */
INLINE f64v in_register(f64v v) {
#if FORM_BYTES > 16
    __asm__("" : "+v"(v));
#endif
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

INLINE uint64_t add_lanes(u64v v) {
    uint64_t sum = 0;
    UNROLLED for (size_t i = 0; i < LANES; i++) sum += v[i];
    return sum;
}

INLINE bool any_bit(u64v v) {
#if FORM_BYTES == 64
    return _mm512_test_epi64_mask((native)v, (native)v) != 0;
#elif FORM_BYTES == 32
    return !_mm256_testz_si256((native)v, (native)v);
#else
    return or_lanes(v) != 0;
#endif
}

/* Reads at most a vector, and fills the rest with zeros. */
INLINE u64v load_tail(const void *from, size_t bytes) {
    if (bytes >= FORM_BYTES) return load(from);
#if FORM_BYTES == 64
    return (u64v)_mm512_maskz_loadu_epi8(((uint64_t)1 << bytes) - 1, from);
#else
    u64v v = {0};
    memcpy(&v, from, bytes);
    return v;
#endif
}

/* Compares signed lanes of `size` bytes, and gives all ones where a > b. */
INLINE u64v above(u64v a, u64v b, size_t size) {
    if (size == 1) return (u64v)((i8v)a > (i8v)b);
    if (size == 2) return (u64v)((i16v)a > (i16v)b);
    if (size == 4) return (u64v)((i32v)a > (i32v)b);
    return (u64v)((i64v)a > (i64v)b);
}

/* b where `mask`, a comparison's result, is set, and a elsewhere. */
INLINE u64v blend(u64v a, u64v b, u64v mask) {
#if FORM_BYTES == 32
    return (u64v)_mm256_blendv_epi8((native)a, (native)b, (native)mask);
#else
    return a ^ ((a ^ b) & mask);
#endif
}

INLINE u64v lesser(u64v a, u64v b, size_t size) {
#if FORM_BYTES > 16
    if (size == 1) return (u64v)NATIVE(min_epi8)((native)a, (native)b);
    if (size == 2) return (u64v)NATIVE(min_epi16)((native)a, (native)b);
    if (size == 4) return (u64v)NATIVE(min_epi32)((native)a, (native)b);
#endif
#if FORM_BYTES == 64
    return (u64v)_mm512_min_epi64((native)a, (native)b);
#else
    return blend(a, b, above(a, b, size));
#endif
}

INLINE u64v greater(u64v a, u64v b, size_t size) {
#if FORM_BYTES > 16
    if (size == 1) return (u64v)NATIVE(max_epi8)((native)a, (native)b);
    if (size == 2) return (u64v)NATIVE(max_epi16)((native)a, (native)b);
    if (size == 4) return (u64v)NATIVE(max_epi32)((native)a, (native)b);
#endif
#if FORM_BYTES == 64
    return (u64v)_mm512_max_epi64((native)a, (native)b);
#else
    return blend(a, b, above(b, a, size));
#endif
}

/* The low `size` bytes of `value`, repeated to fill 64 bits. */
INLINE uint64_t repeated(uint64_t value, size_t size) {
    const uint64_t ones = UINT64_MAX >> (64 - 8 * size);
    return (value & ones) * (UINT64_MAX / ones);
}

INLINE uint64_t sign_bits(size_t size) {
    return repeated((uint64_t)1 << (8 * size - 1), size);
}

/* Two pointers into the bytes that the source wants, each moved by at most a line a step. */
typedef struct fetcher {
    uintptr_t at[2];
    size_t stride[2];
} fetcher;

/* Claims up to 1 / 2^share of two ranges, to be fetched over `steps` steps. A pointer with nothing
 * to do rests on `idle`, which is in the cache. */
INLINE fetcher claim(rill_ahead *ahead, size_t steps, unsigned share, const void *idle) {
    fetcher f = {{(uintptr_t)idle, (uintptr_t)idle}, {0, 0}};
    if (steps == 0 || ahead->arrays == 0) return f;
    uint32_t range = 0;
    UNROLLED for (size_t i = 0; i < 2; i++) {
        while (range < ahead->arrays && ahead->bytes[range] == 0) range++;
        if (range >= ahead->arrays) break;
        const size_t wanted = rill_least(ahead->bytes[range] >> share, steps * LINE);
        f.at[i] = ahead->at[range];
        f.stride[i] =
            wanted == steps * LINE ? LINE : (uint32_t)(wanted + steps - 1) / (uint32_t)steps;
        ahead->at[range] += wanted;
        ahead->bytes[range] -= wanted;
        if (share > 0 || ahead->arrays > 1) range++;
    }
    return f;
}

INLINE void move_pointer(fetcher *f, size_t pointer, size_t steps) {
    UNROLLED for (size_t line = 0; line < steps; line++) {
        __builtin_prefetch((const void *)(f->at[pointer] + line * LINE)); /* NOLINT(*-int-to-ptr) */
    }
    f->at[pointer] += steps * f->stride[pointer];
}

INLINE void fetch(fetcher *f) {
    move_pointer(f, 0, 1);
    move_pointer(f, 1, 1);
}

/* Takes several steps at once, which makes it worth a branch to pass over an idle pointer. */
INLINE void fetch_lines(fetcher *f, size_t steps) {
    if (!f->stride[0]) return;
    move_pointer(f, 0, steps);
    if (f->stride[1]) move_pointer(f, 1, steps);
}

#endif
