/* The machinery behind the kernel macros of <rill/kernel.h>. Nothing here is for direct use. */
#ifndef RILL_KERNEL_LOOPS_H
#define RILL_KERNEL_LOOPS_H

#include <rill/kernel_types.h>
#include <rill/system.h>

#ifdef __cplusplus
#define RILL_AS_(T, bits) reinterpret_cast<T>(bits)
#define RILL_NULL_ nullptr
#define RILL_AUTO_ auto
#else
#define RILL_AS_(T, bits) ((T)(bits))
#define RILL_NULL_ NULL
#define RILL_AUTO_ __extension__ __auto_type
#endif

/* gcc needs these to vectorise at -O2: `flatten` keeps the body's helpers inlined under the changed
 * options, and no-trapping-math lets `a && b` become a mask. `omp simd` is no substitute, because
 * it loses a body's side effects. Fast-math builds keep the options that their user chose. */
/* clang-format off */
#if defined(__clang__)
#define RILL_ROLLED_
#define RILL_UNROLLED_
#elif defined(__FAST_MATH__)
#define RILL_UNROLLED_ __attribute__((flatten, optimize("tree-loop-vectorize", "vect-cost-model=dynamic")))
#else
#define RILL_OPTIONS_ "tree-loop-vectorize", "vect-cost-model=dynamic", "no-trapping-math", "fp-contract=off"
#define RILL_ROLLED_ __attribute__((flatten, optimize(RILL_OPTIONS_, "no-tree-loop-distribute-patterns")))
#define RILL_UNROLLED_ __attribute__((flatten, optimize(RILL_OPTIONS_, "unroll-loops")))
#endif

/* Every form of a kernel must give the same bits. AVX-512 brings fused multiply-add with it, so
 * that form exists only when the portable one may fuse too. Under fast-math each form could reorder
 * differently, so there is one. Unrolling takes much of the compiler's time, so it is kept for the
 * forms that usually run. */
#define RILL_AVX2_ __attribute__((target("avx2")))
#define RILL_AVX512_ __attribute__((target("avx512f,avx512dq,avx512bw,avx512vl")))
#define RILL_ISA_AVX2_FORM_ RILL_AVX2_ RILL_UNROLLED_
#define RILL_ISA_AVX512_FORM_ RILL_AVX512_ RILL_UNROLLED_
#if !defined(__x86_64__) || defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__)
#define RILL_ISA_PORTABLE_FORM_ RILL_UNROLLED_
#define RILL_STAMP_(LOOP, name) LOOP(name, rill_k_portable_##name, RILL_ISA_PORTABLE)
#define RILL_FORMS_(name) {rill_k_portable_##name, RILL_NULL_, RILL_NULL_}
#elif defined(__FMA__)
#define RILL_ISA_PORTABLE_FORM_ RILL_ROLLED_
#define RILL_STAMP_(LOOP, name) \
    LOOP(name, rill_k_portable_##name, RILL_ISA_PORTABLE) \
    LOOP(name, rill_k_avx2_##name, RILL_ISA_AVX2) \
    LOOP(name, rill_k_avx512_##name, RILL_ISA_AVX512)
#define RILL_FORMS_(name) {rill_k_portable_##name, rill_k_avx2_##name, rill_k_avx512_##name}
#else
#define RILL_ISA_PORTABLE_FORM_ RILL_ROLLED_
#define RILL_STAMP_(LOOP, name) \
    LOOP(name, rill_k_portable_##name, RILL_ISA_PORTABLE) \
    LOOP(name, rill_k_avx2_##name, RILL_ISA_AVX2)
#define RILL_FORMS_(name) {rill_k_portable_##name, rill_k_avx2_##name, RILL_NULL_}
#endif

/* The extra loops. One stores double k of record i at out[k * RILL_COLUMN_PITCH_ + i]. The other
 * maps whole groups of elements to numbers where the mask is not 0, and stores zero elsewhere. To
 * spare the compiler, a kernel keeps one at most, in one form, which on x86-64 needs AVX2. The tag
 * stands for all this. Where flags let the compiler change a result, two loops could differ, and
 * rill may choose between them by the clock. So there are none. */
#define RILL_EXTRAS_TAG_ UINT64_C(0x6c6c6972c01a5c01)
#define RILL_MASK_GROUP_ 32
#define RILL_MOST_COLUMNS_ 16
#define RILL_COLUMN_PITCH_ 520 /* a line past 4 KiB, so that columns fall in different cache sets */
#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || \
    defined(__NO_SIGNED_ZEROS__) || __FINITE_MATH_ONLY__
#define RILL_EXTRA_(LOOP, function, name)
#define RILL_EXTRA_IF_(wanted, function) RILL_NULL_
#else
#ifdef __x86_64__
#define RILL_EXTRA_LOOP_FORM_ RILL_AVX2_ RILL_ROLLED_ inline
#else
#define RILL_EXTRA_LOOP_FORM_ RILL_ROLLED_ inline
#endif
#define RILL_EXTRA_(LOOP, function, name) LOOP(name, function, RILL_EXTRA_LOOP)
#define RILL_EXTRA_IF_(wanted, function) (wanted) ? function : RILL_NULL_
#endif

#define RILL_MAKES_NUMBERS_(name) (RILL_KIND_OF_(rill_k_out_##name) != RILL_RECORD)
#define RILL_WIDTH_(name) (sizeof(rill_k_out_##name) / 8)
#define RILL_MAKES_DOUBLES_(name) \
    (__alignof__(rill_k_out_##name) == 8 && RILL_WIDTH_(name) >= 2 && RILL_WIDTH_(name) <= RILL_MOST_COLUMNS_)
#define RILL_EXTRAS_(name, masked) \
    RILL_EXTRAS_TAG_, RILL_FORMS_(name), \
    RILL_EXTRA_IF_(RILL_MAKES_DOUBLES_(name), rill_k_columns_##name), masked
#define RILL_SOURCE_EXTRAS_(name) RILL_EXTRAS_(name, RILL_NULL_)
#define RILL_MAPPER_EXTRAS_(name) \
    RILL_EXTRAS_(name, RILL_EXTRA_IF_(RILL_MAKES_NUMBERS_(name), rill_k_masked_##name))

/* The first thing in a kernel, so that its message comes before the errors that would follow. */
#ifdef __clang__
#define RILL_AT_FILE_SCOPE_ RILL_QUIETLY_(RILL_UNNAMED_(sizeof __FUNCTION__ == 1))
#elif defined(__cplusplus)
#define RILL_AT_FILE_SCOPE_ RILL_UNNAMED_(!*__builtin_FUNCTION())
#else
#define RILL_AT_FILE_SCOPE_ RILL_UNNAMED_(sizeof(__extension__ __FUNCTION__) == 1)
#endif
#define RILL_UNNAMED_(outside) \
    RILL_ASSERT_(outside, "a kernel is a function, so define it outside any other, and pass it a context");

#define RILL_ARRAY_MESSAGE_ "a kernel cannot make an array, so put the array in a struct"

/* Declares a kernel's types and the body, stamps the loops, defines the descriptor, and ends on the
 * body's head. `has_context` is 0 or 1, and the rest of the arguments are the body's parameters, each
 * as (type, name). LOOP(name, function, form) defines a loop with the attributes form##_FORM_.
 * MORE(name) stamps further loops, and FIELDS(name) initialises what the descriptor has after its
 * batch functions. */
#define RILL_KERNEL_(...) RILL_KERNEL_PLUS_(RILL_NOTHING_, RILL_NOTHING_, __VA_ARGS__)
#define RILL_NOTHING_(name)
#define RILL_KERNEL_PLUS_(MORE, FIELDS, Descriptor, LOOP, name, In, Out, Ctx, c, has_context, Result, ...) \
    RILL_AT_FILE_SCOPE_ \
    RILL_TYPEDEF_(In, rill_k_in_##name); \
    RILL_TYPEDEF_(Out, rill_k_out_##name); \
    RILL_TYPEDEF_(Ctx, rill_k_ctx_##name); \
    RILL_ASSERT_(!(RILL_SAME_TYPE_(Result, rill_k_out_##name) && RILL_IS_ARRAY_(rill_k_out_##name)), \
                 RILL_ARRAY_MESSAGE_); \
    typedef RILL_EITHER_TYPE_(RILL_IS_ARRAY_(rill_k_in_##name), const rill_k_in_##name, rill_k_in_##name) \
        rill_k_arg_##name; \
    enum { rill_k_copies_##name = (has_context) && RILL_IS_COPIED_(rill_k_ctx_##name) }; \
    typedef RILL_EITHER_TYPE_(rill_k_copies_##name != 0, rill_k_ctx_##name, rill_no_context_) \
        rill_k_copied_##name; \
    RILL_COPY_LOSES_A_FLEXIBLE_ARRAY_(name) \
    RILL_HEAD_(name, c, Result, __VA_ARGS__); \
    RILL_STACK_PROBE_(name, __VA_ARGS__) \
    RILL_STAMP_(LOOP, name) \
    MORE(name) \
    static const Descriptor name[1] RILL_UNUSED_ = {{ \
        sizeof(Descriptor), #name, (has_context) * sizeof(rill_k_ctx_##name), \
        RILL_TYPE_INIT(rill_k_in_##name), RILL_TYPE_INIT(rill_k_out_##name), RILL_FORMS_(name), \
        FIELDS(name)}}; \
    RILL_HEAD_(name, c, Result, __VA_ARGS__)

/* Declares the box that a context is copied in. Only a pedantic compiler tells of a flexible array
 * member there, and its warning shows this macro's name. */
#define RILL_COPY_LOSES_A_FLEXIBLE_ARRAY_(name) \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic warning \"-Wpedantic\"") \
    typedef struct { rill_k_copied_##name value; } rill_k_box_##name; \
    _Pragma("GCC diagnostic pop")

#define RILL_FIFTH_(a, b, c, d, e, ...) e
#define RILL_LIST_(F, ...) \
    RILL_FIFTH_(__VA_ARGS__, RILL_LIST_4_, RILL_LIST_3_, RILL_LIST_2_, RILL_LIST_1_, 0)(F, __VA_ARGS__)
#define RILL_LIST_1_(F, a) F a
#define RILL_LIST_2_(F, a, b) F a, F b
#define RILL_LIST_3_(F, a, b, c) F a, F b, F c
#define RILL_LIST_4_(F, a, b, c, d) F a, F b, F c, F d

#define RILL_PARAMETER_(T, x) T x RILL_UNUSED_
#define RILL_HEAD_(name, c, Result, ...) \
    RILL_INLINE_ Result rill_k_body_##name(int *rill_k_failed RILL_UNUSED_, \
                                           const rill_k_ctx_##name *c RILL_UNUSED_, \
                                           RILL_LIST_(RILL_PARAMETER_, __VA_ARGS__))

/* gcc keeps what an inlined body took with alloca until the loop's function returns. Giving it back
 * for each element stops the vectoriser, so that is done only for such a body. It shows by this:
 * a probe that holds the body, and never runs it, cannot be inlined. */
#if defined(__clang__) || defined(__EDG__) || defined(__NVCC__)
#define RILL_STACK_PROBE_(name, ...)
#define RILL_MARK_STACK_(name)
#define RILL_FROM_MARK_(call) call
#else
#define RILL_UNREAD_(T, x) *RILL_CAST_(T *, rill_k_never)
#define RILL_STACK_PROBE_(name, ...) \
    static void rill_k_probe_##name(void *rill_k_never, int *rill_k_seen) { \
        if (rill_k_never) \
            (void)rill_k_body_##name(rill_k_seen, RILL_UNREAD_(const rill_k_ctx_##name *, c), \
                                     RILL_LIST_(RILL_UNREAD_, __VA_ARGS__)); \
        *rill_k_seen = 1; \
    } \
    static inline __attribute__((flatten)) bool rill_k_allocates_##name(void) { \
        int rill_k_seen = 0; \
        rill_k_probe_##name(RILL_NULL_, &rill_k_seen); \
        return !__builtin_constant_p(rill_k_seen); \
    }
#define RILL_MARK_STACK_(name) \
    const bool rill_k_allocates = rill_k_allocates_##name(); \
    void *const rill_k_top = rill_k_allocates ? __builtin_stack_save() : RILL_NULL_;
#define RILL_FROM_MARK_(call) (rill_k_allocates ? __builtin_stack_restore(rill_k_top) : (void)0, call)
#endif

/* The loop reads a copy of a small context, which the compiler may load unconditionally and keep in
 * registers. The caller's own could change under any store. The copy is typed, because gcc turns a
 * memcpy of 16 bytes into one integer and then cannot vectorise; the box lets it hold an array. */
#define RILL_LOOP_BEGIN_(name, function, form, ...) \
    static form##_FORM_ rill_status function(const void *rill_k_context, __VA_ARGS__) { \
        const void *rill_k_from = rill_context_(rill_k_context, rill_k_copies_##name); \
        rill_k_box_##name rill_k_copy = *RILL_CAST_(const rill_k_box_##name *, rill_k_from); \
        RILL_MARK_STACK_(name) \
        int rill_k_failed = 0;
#define RILL_LOOP_END_(name) \
        return rill_k_failed ? rill_fail(RILL_ERR_CALLBACK, "RILL_REQUIRE failed in " #name) : RILL_OK; \
    }
#define RILL_CALL_(name, ...) \
    RILL_FROM_MARK_(rill_k_body_##name(&rill_k_failed, RILL_CAST_(const rill_k_ctx_##name *, RILL_CONTEXT_(name)), \
                                       __VA_ARGS__))
#define RILL_CONTEXT_(name) \
    (rill_k_copies_##name != 0 ? RILL_CAST_(const void *, &rill_k_copy) : rill_k_context)
#define RILL_IN_(name) RILL_CAST_(const rill_k_in_##name *, rill_k_input)
#define RILL_OUT_(name) RILL_CAST_(rill_k_out_##name *, rill_k_output)
#define RILL_EACH_ for (size_t rill_k_i = 0; rill_k_i < rill_k_n; rill_k_i++)

/* The two ways to store element i, and for each the head of the loop and what follows it. clang takes
 * as a pragma what RILL_ROLLED_ tells gcc. */
#ifdef __clang__
#define RILL_IN_FULL_ _Pragma("unroll 16")
#define RILL_EACH_ROLLED_ _Pragma("clang loop unroll(disable) interleave_count(1)") RILL_EACH_
#else
#define RILL_IN_FULL_ _Pragma("GCC unroll 16")
#define RILL_EACH_ROLLED_ RILL_EACH_
#endif
#define RILL_TO_ROW_EACH_ RILL_EACH_
#define RILL_TO_COLUMNS_EACH_ RILL_EACH_ROLLED_
#define RILL_TO_ROW_DONE_(name, n) RILL_CLEAR_PADDING_(rill_k_out_##name, rill_k_output, n)
#define RILL_TO_COLUMNS_DONE_(name, n)
typedef double rill_member_ __attribute__((may_alias));
#define RILL_TO_ROW_(name, i, value) RILL_OUT_(name)[i] = value;
#define RILL_TO_COLUMNS_(name, i, value) { \
    const rill_k_out_##name rill_k_record = value; \
    const void *const rill_k_members = RILL_ADDRESS_(rill_k_record); \
    RILL_IN_FULL_ \
    for (size_t rill_k_k = 0; rill_k_k != RILL_WIDTH_(name); rill_k_k++) \
        RILL_CAST_(double *, rill_k_output)[rill_k_k * RILL_COLUMN_PITCH_ + (i)] = \
            RILL_CAST_(const rill_member_ *, rill_k_members)[rill_k_k]; \
    }

/* gcc takes five times as many instructions to narrow 64-bit comparisons to bytes as to make them,
 * so the AVX2 form narrows them by hand. */
#if defined(__x86_64__) && !defined(__clang__)
#define RILL_WIDE_MASKS_(name, form) \
    if (sizeof(rill_k_in_##name) == 8 && (form) == RILL_ISA_AVX2) \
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
#define RILL_WIDE_MASKS_(name, form)
#endif

#define RILL_PREDICATE_LOOP_(name, function, form) \
    RILL_LOOP_BEGIN_(name, function, form, const void *rill_k_input, size_t rill_k_n, \
                     uint8_t *__restrict rill_k_mask) \
    size_t rill_k_i = 0; \
    RILL_WIDE_MASKS_(name, form) \
    for (; rill_k_i < rill_k_n; rill_k_i++) \
        rill_k_mask[rill_k_i] = RILL_CALL_(name, RILL_IN_(name)[rill_k_i]); \
    RILL_LOOP_END_(name)

#define RILL_MAPPER_LOOP_(...) RILL_MAPPER_INTO_(RILL_TO_ROW_, __VA_ARGS__)
#define RILL_MAPPER_COLUMNS_(...) RILL_MAPPER_INTO_(RILL_TO_COLUMNS_, __VA_ARGS__)
#define RILL_MAPPER_INTO_(STORE, name, function, form) \
    RILL_LOOP_BEGIN_(name, function, form, const void *rill_k_input, size_t rill_k_n, \
                     void *__restrict rill_k_output) \
    STORE##EACH_ STORE(name, rill_k_i, RILL_CALL_(name, RILL_IN_(name)[rill_k_i])) \
    STORE##DONE_(name, rill_k_n) \
    RILL_LOOP_END_(name)

#define RILL_KEY_LOOP_(name, function, form) \
    RILL_LOOP_BEGIN_(name, function, form, const void *rill_k_input, size_t rill_k_n, \
                     void *__restrict rill_k_output) \
    bool rill_k_unsettled = false; \
    RILL_PREPARE_KEYS_(rill_k_out_##name, rill_k_output, rill_k_n) \
    RILL_EACH_ RILL_TO_ROW_(name, rill_k_i, RILL_CALL_(name, RILL_IN_(name)[rill_k_i])) \
    RILL_SETTLE_KEYS_(rill_k_out_##name, rill_k_output, rill_k_n, rill_k_unsettled) \
    if (rill_k_unsettled && !rill_k_failed) \
        return rill_fail(RILL_ERR_TYPE, "the key " #name " has padding that this compiler cannot clear: " \
                                        "fill it with members, and put a union's widest member first"); \
    RILL_LOOP_END_(name)

/* The masked loop is compiled for records too, and then dropped. There it deals in a stand-in. */
#ifdef __cplusplus
template <typename T>
using rill_number_ = std::conditional_t<rill_kind_of_<T>() != RILL_RECORD, T, int>;
template <typename T> RILL_INLINE_ rill_number_<T> rill_if_number_(const T &value RILL_UNUSED_) noexcept {
    if constexpr (rill_kind_of_<T>() != RILL_RECORD) return value;
    else return 0;
}
#define RILL_NUMBER_(name) rill_number_<rill_k_out_##name>
#define RILL_IF_NUMBER_(name, value) rill_if_number_(value)
#else
#define RILL_NUMBER_(name) __typeof__(RILL_IF_NUMBER_(name, *RILL_OUT_(name)))
#define RILL_IF_NUMBER_(name, value) __builtin_choose_expr(RILL_MAKES_NUMBERS_(name), value, 0)
#endif

/* The compiler may run the body on a dropped element only where that can have no effect. */
#define RILL_MAPPER_MASKED_(name, function, form) \
    RILL_LOOP_BEGIN_(name, function, form, const void *rill_k_input, size_t rill_k_groups, \
                     const uint8_t *rill_k_mask, void *__restrict rill_k_output) \
    typedef RILL_NUMBER_(name) rill_k_number; \
    const size_t rill_k_n = rill_k_groups * RILL_MASK_GROUP_; \
    RILL_EACH_ { \
        RILL_AUTO_ rill_k_x = RILL_IN_(name)[rill_k_i]; \
        rill_k_number rill_k_y = RILL_CAST_(rill_k_number, 0); \
        if (rill_k_mask[rill_k_i]) rill_k_y = RILL_IF_NUMBER_(name, RILL_CALL_(name, rill_k_x)); \
        RILL_CAST_(rill_k_number *, rill_k_output)[rill_k_i] = rill_k_y; \
    } \
    RILL_LOOP_END_(name)

#define RILL_MAPPER_MORE_(name) \
    RILL_EXTRA_(RILL_MAPPER_COLUMNS_, rill_k_columns_##name, name) \
    RILL_EXTRA_(RILL_MAPPER_MASKED_, rill_k_masked_##name, name)

#define RILL_INDEXED_LOOP_(...) RILL_INDEXED_INTO_(RILL_TO_ROW_, __VA_ARGS__)
#define RILL_INDEXED_COLUMNS_(...) RILL_INDEXED_INTO_(RILL_TO_COLUMNS_, __VA_ARGS__)
#define RILL_INDEXED_MORE_(name) RILL_EXTRA_(RILL_INDEXED_COLUMNS_, rill_k_columns_##name, name)
#define RILL_INDEXED_INTO_(STORE, name, function, form) \
    RILL_LOOP_BEGIN_(name, function, form, size_t rill_k_first, size_t rill_k_n, \
                     void *__restrict rill_k_output) \
    STORE##EACH_ STORE(name, rill_k_i, RILL_CALL_(name, rill_k_first + rill_k_i)) \
    STORE##DONE_(name, rill_k_n) \
    RILL_LOOP_END_(name)

#define RILL_CONSUMER_LOOP_(name, function, form) \
    RILL_LOOP_BEGIN_(name, function, form, const void *rill_k_input, size_t rill_k_n) \
    RILL_EACH_ RILL_CALL_(name, RILL_IN_(name)[rill_k_i]); \
    RILL_LOOP_END_(name)

#define RILL_REDUCER_LOOP_(name, function, form) \
    RILL_LOOP_BEGIN_(name, function, form, void *rill_k_total, const void *rill_k_input, \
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

#define RILL_ACCUMULATOR_LOOP_(name, function, form) \
    RILL_LOOP_BEGIN_(name, function, form, void *__restrict rill_k_output, \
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

#define RILL_COMBINER_LOOP_(name, function, form) \
    RILL_LOOP_BEGIN_(name, function, form, void *rill_k_output, void *rill_k_right) \
    RILL_CALL_(name, RILL_OUT_(name), RILL_CAST_(rill_k_in_##name *, rill_k_right)); \
    RILL_LOOP_END_(name)
/* clang-format on */

RILL_INLINE_ const void *rill_context_(const void *context, int present) {
    static const rill_no_context_ none = {0};
    return present ? context : &none;
}

RILL_INLINE_ bool rill_require_(int *failed, bool ok) {
    *failed |= !ok;
    return ok;
}

#endif
