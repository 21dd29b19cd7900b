/* The machinery behind the kernel macros of <rill/kernel.h>. Nothing here is for direct use. */
#ifndef RILL_KERNEL_LOOPS_H
#define RILL_KERNEL_LOOPS_H

#include <rill/types.h>

#define RILL_UNUSED_ __attribute__((unused))
#define RILL_BODY_ static inline __attribute__((always_inline))

#ifdef __cplusplus
#define RILL_CAST_(T, pointer) static_cast<T>(pointer)
#define RILL_AS_(T, bits) reinterpret_cast<T>(bits)
#define RILL_NULL_ nullptr
#else
#define RILL_CAST_(T, pointer) ((T)(pointer))
#define RILL_AS_(T, bits) ((T)(bits))
#define RILL_NULL_ NULL
#endif

/* gcc needs these to vectorise at -O2: `flatten` keeps the body's helpers inlined under the changed
 * options, and no-trapping-math lets `a && b` become a mask. `omp simd` is no substitute, because
 * it loses a body's side effects. Fast-math builds keep the options that their user chose. */
#if defined(__clang__)
#define RILL_LOOP_OPTIONS_
#elif defined(__FAST_MATH__)
#define RILL_LOOP_OPTIONS_ \
    __attribute__((flatten, optimize("tree-loop-vectorize", "vect-cost-model=dynamic")))
#else
#define RILL_LOOP_OPTIONS_                                                             \
    __attribute__((flatten, optimize("tree-loop-vectorize", "vect-cost-model=dynamic", \
                                     "unroll-loops", "no-trapping-math", "fp-contract=off")))
#endif

/* Every form of a kernel must give the same bits. AVX-512 brings fused multiply-add with it, so
 * that form exists only when the portable one may fuse too. Under fast-math each form could reorder
 * differently, so there is one. */
/* clang-format off */
#define RILL_AVX2_ __attribute__((target("avx2")))
#define RILL_AVX512_ __attribute__((target("avx512f,avx512dq,avx512bw,avx512vl")))
#if !defined(__x86_64__) || defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__)
#define RILL_STAMP_(LOOP, name) LOOP(name, rill_k_portable_##name, )
#define RILL_FORMS_(name) {rill_k_portable_##name, RILL_NULL_, RILL_NULL_}
#elif defined(__FMA__)
#define RILL_STAMP_(LOOP, name) \
    LOOP(name, rill_k_portable_##name, ) \
    LOOP(name, rill_k_avx2_##name, RILL_AVX2_) \
    LOOP(name, rill_k_avx512_##name, RILL_AVX512_)
#define RILL_FORMS_(name) {rill_k_portable_##name, rill_k_avx2_##name, rill_k_avx512_##name}
#else
#define RILL_STAMP_(LOOP, name) \
    LOOP(name, rill_k_portable_##name, ) \
    LOOP(name, rill_k_avx2_##name, RILL_AVX2_)
#define RILL_FORMS_(name) {rill_k_portable_##name, rill_k_avx2_##name, RILL_NULL_}
#endif

/* A kernel without a context has this one, of which nothing is read. */
typedef struct rill_no_context_ { char unused; } rill_no_context_;

/* Declares a kernel's types and the body, stamps the loops, defines the descriptor, and ends on the
 * body's head. `has_context` is 0 or 1, and the rest of the arguments are the body's parameters.
 * FIELDS(name) initialises what the descriptor has after its batch functions. */
#define RILL_KERNEL_(...) RILL_KERNEL_PLUS_(RILL_NO_FIELDS_, __VA_ARGS__)
#define RILL_NO_FIELDS_(name)
#define RILL_KERNEL_PLUS_(FIELDS, Descriptor, LOOP, name, In, Out, Ctx, c, has_context, Result, ...) \
    typedef In rill_k_in_##name; \
    typedef Out rill_k_out_##name; \
    typedef Ctx rill_k_ctx_##name; \
    typedef struct { rill_k_ctx_##name value; } rill_k_box_##name; \
    enum { rill_k_has_ctx_##name = (has_context) }; \
    RILL_HEAD_(name, c, Result, __VA_ARGS__); \
    RILL_STAMP_(LOOP, name) \
    static const Descriptor name[1] RILL_UNUSED_ = {{ \
        sizeof(Descriptor), #name, (has_context) * sizeof(rill_k_ctx_##name), \
        RILL_TYPE_INIT(rill_k_in_##name), RILL_TYPE_INIT(rill_k_out_##name), RILL_FORMS_(name), \
        FIELDS(name)}}; \
    RILL_HEAD_(name, c, Result, __VA_ARGS__)

#define RILL_HEAD_(name, c, Result, ...) \
    RILL_BODY_ Result rill_k_body_##name(int *rill_k_failed RILL_UNUSED_, \
                                         const rill_k_ctx_##name *c RILL_UNUSED_, __VA_ARGS__)

/* The loop reads a copy of the context, which the compiler may load unconditionally and keep in
 * registers. The caller's own could change under any store. The copy is typed, because gcc turns a
 * memcpy of 16 bytes into one integer and then cannot vectorise; the box lets it hold an array. */
#define RILL_LOOP_BEGIN_(name, function, target, ...) \
    target RILL_LOOP_OPTIONS_ static rill_status function(const void *rill_k_context, __VA_ARGS__) { \
        const void *rill_k_from = rill_context_(rill_k_context, rill_k_has_ctx_##name); \
        rill_k_box_##name rill_k_copy = *RILL_CAST_(const rill_k_box_##name *, rill_k_from); \
        int rill_k_failed = 0;
#define RILL_LOOP_END_(name) \
        return rill_k_failed ? rill_fail(RILL_ERR_CALLBACK, "RILL_REQUIRE failed in " #name) : RILL_OK; \
    }
#define RILL_CALL_(name, ...) \
    rill_k_body_##name(&rill_k_failed, RILL_CAST_(const rill_k_ctx_##name *, &rill_k_copy.value), \
                       __VA_ARGS__)
#define RILL_IN_(name) RILL_CAST_(const rill_k_in_##name *, rill_k_input)
#define RILL_OUT_(name) RILL_CAST_(rill_k_out_##name *, rill_k_output)
#define RILL_EACH_ for (size_t rill_k_i = 0; rill_k_i < rill_k_n; rill_k_i++)

/* gcc takes five times as many instructions to narrow 64-bit comparisons to bytes as to make them,
 * so the AVX2 form, which the length of its name tells from the others, narrows them by hand. */
#if defined(__x86_64__) && !defined(__clang__)
#define RILL_WIDE_MASKS_(name, function) \
    if (sizeof(rill_k_in_##name) == 8 && sizeof #function == sizeof "rill_k_avx2_" #name) \
        for (; rill_k_i + 32 <= rill_k_n; rill_k_i += 32) { \
            int64_t rill_k_wide[32] __attribute__((aligned(32))); \
            for (size_t rill_k_j = 0; rill_k_j < 32; rill_k_j++) \
                rill_k_wide[rill_k_j] = RILL_CALL_(name, RILL_IN_(name)[rill_k_i + rill_k_j]) ? -1 : 0; \
            rill_narrow_(rill_k_wide, rill_k_mask + rill_k_i); \
        }

RILL_AVX2_ static inline void rill_narrow_(const void *wide, uint8_t *mask) {
    typedef int ints __attribute__((vector_size(32), may_alias));
    typedef short shorts __attribute__((vector_size(32)));
    typedef char bytes __attribute__((vector_size(32)));
    const ints *const w = RILL_CAST_(const ints *, wide);
#define RILL_HALVE_(a, b) RILL_AS_(ints, __builtin_ia32_packssdw256(a, b))
    const shorts low = __builtin_ia32_packssdw256(RILL_HALVE_(w[0], w[1]), RILL_HALVE_(w[2], w[3]));
    const shorts high = __builtin_ia32_packssdw256(RILL_HALVE_(w[4], w[5]), RILL_HALVE_(w[6], w[7]));
#undef RILL_HALVE_
    /* Packing works within each half of a vector, which leaves pairs out of order. */
    const ints halves = {0, 1, 4, 5, 2, 3, 6, 7};
    const bytes pairs = {0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15,
                         0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15};
    const ints packed = __builtin_shuffle(RILL_AS_(ints, __builtin_ia32_packsswb256(low, high)), halves);
    const bytes narrow = __builtin_ia32_pshufb256(RILL_AS_(bytes, packed), pairs) & 1;
    __builtin_memcpy(mask, &narrow, sizeof narrow);
}
#else
#define RILL_WIDE_MASKS_(name, function)
#endif

#define RILL_PREDICATE_LOOP_(name, function, target) \
    RILL_LOOP_BEGIN_(name, function, target, const void *rill_k_input, size_t rill_k_n, \
                     uint8_t *__restrict rill_k_mask) \
    size_t rill_k_i = 0; \
    RILL_WIDE_MASKS_(name, function) \
    for (; rill_k_i < rill_k_n; rill_k_i++) \
        rill_k_mask[rill_k_i] = RILL_CALL_(name, RILL_IN_(name)[rill_k_i]); \
    RILL_LOOP_END_(name)

#define RILL_MAPPER_LOOP_(name, function, target) \
    RILL_LOOP_BEGIN_(name, function, target, const void *rill_k_input, size_t rill_k_n, \
                     void *__restrict rill_k_output) \
    RILL_EACH_ RILL_OUT_(name)[rill_k_i] = RILL_CALL_(name, RILL_IN_(name)[rill_k_i]); \
    RILL_LOOP_END_(name)

#define RILL_INDEXED_LOOP_(name, function, target) \
    RILL_LOOP_BEGIN_(name, function, target, size_t rill_k_first, size_t rill_k_n, \
                     void *__restrict rill_k_output) \
    RILL_EACH_ RILL_OUT_(name)[rill_k_i] = RILL_CALL_(name, rill_k_first + rill_k_i); \
    RILL_LOOP_END_(name)

#define RILL_CONSUMER_LOOP_(name, function, target) \
    RILL_LOOP_BEGIN_(name, function, target, const void *rill_k_input, size_t rill_k_n) \
    RILL_EACH_ RILL_CALL_(name, RILL_IN_(name)[rill_k_i]); \
    RILL_LOOP_END_(name)

#define RILL_REDUCER_LOOP_(name, function, target) \
    RILL_LOOP_BEGIN_(name, function, target, void *rill_k_total, const void *rill_k_input, \
                     size_t rill_k_n, void *__restrict rill_k_output) \
    rill_k_in_##name rill_k_value = *RILL_CAST_(rill_k_in_##name *, rill_k_total); \
    if (rill_k_output) { \
        RILL_EACH_ RILL_OUT_(name)[rill_k_i] = rill_k_value = \
            RILL_CALL_(name, rill_k_value, RILL_IN_(name)[rill_k_i]); \
    } else { \
        RILL_EACH_ rill_k_value = RILL_CALL_(name, rill_k_value, RILL_IN_(name)[rill_k_i]); \
    } \
    *RILL_CAST_(rill_k_in_##name *, rill_k_total) = rill_k_value; \
    RILL_LOOP_END_(name)

#define RILL_ACCUMULATOR_LOOP_(name, function, target) \
    RILL_LOOP_BEGIN_(name, function, target, void *__restrict rill_k_output, \
                     const rill_batch *rill_k_batch, void *__restrict rill_k_running) \
    const void *rill_k_input = rill_k_batch->data; \
    const size_t rill_k_n = rill_k_batch->count; \
    if (rill_k_running) { \
        RILL_EACH_ { \
            RILL_CALL_(name, RILL_OUT_(name), RILL_IN_(name)[rill_k_i]); \
            __builtin_memcpy(RILL_CAST_(char *, rill_k_running) + rill_k_i * sizeof(rill_k_out_##name), \
                             rill_k_output, sizeof(rill_k_out_##name)); \
        } \
    } else { \
        RILL_EACH_ RILL_CALL_(name, RILL_OUT_(name), RILL_IN_(name)[rill_k_i]); \
    } \
    RILL_LOOP_END_(name)

#define RILL_COMBINER_LOOP_(name, function, target) \
    RILL_LOOP_BEGIN_(name, function, target, void *rill_k_output, void *rill_k_right) \
    RILL_CALL_(name, RILL_OUT_(name), RILL_CAST_(rill_k_in_##name *, rill_k_right)); \
    RILL_LOOP_END_(name)
/* clang-format on */

RILL_BODY_ const void *rill_context_(const void *context, int present) {
    static const rill_no_context_ none = {0};
    return present ? context : &none;
}

RILL_BODY_ bool rill_require_(int *failed, bool ok) {
    *failed |= !ok;
    return ok;
}

#endif
