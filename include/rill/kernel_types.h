/* What the kernel macros work out about the caller's types. Nothing here is for direct use. */
#ifndef RILL_KERNEL_TYPES_H
#define RILL_KERNEL_TYPES_H

#include <rill/types.h>

/* Initialisers here fill types that they know nothing of, which draws many warnings. */
#if __INCLUDE_LEVEL__
#pragma GCC system_header
#endif

#define RILL_UNUSED_ __attribute__((unused))
#define RILL_INLINE_ static inline __attribute__((always_inline))

/* clang-format off */
#ifdef __cplusplus
#define RILL_CAST_(T, pointer) static_cast<T>(pointer)
#define RILL_ADDRESS_(object) __builtin_addressof(object)
#define RILL_ASSERT_(condition, message) static_assert(condition, message)
#define RILL_TYPEDEF_(T, name) using name = T
#define RILL_EITHER_TYPE_(condition, A, B) std::conditional_t<(condition), A, B>
#define RILL_IS_ARRAY_(T) std::is_array_v<T>
#define RILL_SAME_TYPE_(A, B) std::is_same_v<A, B>
#else
#define RILL_CAST_(T, pointer) ((T)(pointer))
#define RILL_ADDRESS_(object) (&(object))
#define RILL_ASSERT_(condition, message) __extension__ _Static_assert(condition, message)
#define RILL_TYPEDEF_(T, name) typedef __typeof__(T) name
#define RILL_EITHER_TYPE_(condition, A, B) __typeof__(__builtin_choose_expr(condition, *(A *)0, *(B *)0))
#define RILL_IS_ARRAY_(T) (!__builtin_types_compatible_p(T, __typeof__(((void)0, *(T *)0))))
#define RILL_SAME_TYPE_(A, B) __builtin_types_compatible_p(A, B)
#endif

#ifdef __has_builtin
#if __has_builtin(__builtin_clear_padding)
#define RILL_HAS_CLEAR_PADDING_
#elif __has_builtin(__builtin_bit_cast)
#define RILL_HAS_BIT_CAST_
#endif
#endif

#ifdef __clang__
#define RILL_QUIETLY_(...) \
    _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Weverything\"") \
    __VA_ARGS__ _Pragma("clang diagnostic pop")
#else
#define RILL_QUIETLY_(...) __VA_ARGS__
#endif

#define RILL_8_OF_(x) x, x, x, x, x, x, x, x
#define RILL_64_OF_(x) RILL_8_OF_(x), RILL_8_OF_(x), RILL_8_OF_(x), RILL_8_OF_(x), \
                       RILL_8_OF_(x), RILL_8_OF_(x), RILL_8_OF_(x), RILL_8_OF_(x)
#define RILL_512_OF_(x) RILL_64_OF_(x), RILL_64_OF_(x), RILL_64_OF_(x), RILL_64_OF_(x), \
                        RILL_64_OF_(x), RILL_64_OF_(x), RILL_64_OF_(x), RILL_64_OF_(x)

/* Contexts. A kernel without one has this, of which nothing is read. */
typedef struct rill_no_context_ { char unused; } rill_no_context_;

#define RILL_MOST_COPIED_ 512

#ifdef __cplusplus
template <typename T> constexpr bool rill_is_copied_ =
    sizeof(T) <= RILL_MOST_COPIED_ && std::is_trivially_copy_constructible_v<std::remove_all_extents_t<T>>;
#define RILL_IS_COPIED_(Ctx) rill_is_copied_<Ctx>
#else
#define RILL_IS_COPIED_(Ctx) (sizeof(Ctx) != 0 && sizeof(Ctx) <= RILL_MOST_COPIED_)
#endif

/* Padding. RILL_CLEAR_PADDING_ zeroes it in n records, where the compiler says for certain where it
 * is. For keys, RILL_PREPARE_KEYS_ before the loop and RILL_SETTLE_KEYS_ after it go further, and
 * set `unsettled` if some may still have bits there. */
#ifdef RILL_HAS_CLEAR_PADDING_
#define RILL_CLEAR_PADDING_(T, records, n) \
    for (size_t rill_k_r = 0; rill_k_r < (n); rill_k_r++) \
        __builtin_clear_padding(RILL_CAST_(T *, records) + rill_k_r);
#define RILL_PREPARE_KEYS_(T, keys, n)
#define RILL_SETTLE_KEYS_(T, keys, n, unsettled) RILL_CLEAR_PADDING_(T, keys, n)
#else

/* The other compilers get a *model*: a static record whose members have been set one by one, so
 * that only its padding is still zero. */
#define RILL_MOST_MODELLED_ 512
#define RILL_IS_MODELLED_(T) \
    (RILL_KIND_OF_(T) == RILL_RECORD && sizeof(T) > 1 && sizeof(T) <= RILL_MOST_MODELLED_)

/* The optimiser takes a model's padding for anything that it likes, so it must not see it. */
RILL_INLINE_ const unsigned char *rill_bytes_of_(const void *model) {
    __asm__("" : "+r"(model) : : "memory");
    return RILL_CAST_(const unsigned char *, model);
}

/* Keeps the bits that the model has, or the `whole` bytes in which it has any. */
RILL_INLINE_ void rill_keep_as_(const void *model, bool whole, size_t size, void *records, size_t n) {
    const unsigned char *const set = rill_bytes_of_(model);
    unsigned char keep[RILL_MOST_MODELLED_], everywhere = 0xff;
    for (size_t b = 0; b < size; b++) everywhere &= keep[b] = whole && set[b] ? 0xff : set[b];
    if (everywhere == 0xff) return;
    for (size_t i = 0; i < n; i++)
        for (size_t b = 0; b < size; b++) RILL_CAST_(unsigned char *, records)[i * size + b] &= keep[b];
}

/* To clang a cast from bytes is a constant if the type is *plain*: if it has no pointer, union or the
 * like. Bytes of 1 suit a bool, but could miss a bit-field, in the versions that can cast those. */
#ifdef RILL_HAS_BIT_CAST_
#define RILL_BYTES_(T) struct { unsigned char first, rest[sizeof(T) - 1]; }
#define RILL_FILLED_(T, Bytes, byte) __builtin_bit_cast(T, ((Bytes){byte, {[0 ... sizeof(T) - 2] = byte}}))
#define RILL_CASTS_(T, Bytes, byte) \
    __builtin_constant_p(__builtin_bit_cast(Bytes, RILL_FILLED_(T, Bytes, byte)).first)
typedef struct rill_bit_field_ { unsigned short bits : 16; } rill_bit_field_;
typedef RILL_BYTES_(short) rill_two_bytes_;
enum { rill_fill_ = RILL_CASTS_(rill_bit_field_, rill_two_bytes_, 0xff) ? 0xff : 1 };
#define RILL_FIND_PLAIN_(T) \
    typedef RILL_EITHER_TYPE_(RILL_IS_MODELLED_(T), T, short) rill_k_tried; \
    typedef RILL_BYTES_(rill_k_tried) rill_k_tried_bytes; \
    enum { rill_k_plain = RILL_IS_MODELLED_(T) && RILL_CASTS_(rill_k_tried, rill_k_tried_bytes, rill_fill_) };
#else
#define RILL_FIND_PLAIN_(T) enum { rill_k_plain = 0 };
#endif

/* That cast is a model, where it may initialise a static record. */
#if defined(RILL_HAS_BIT_CAST_) && (defined(__cplusplus) || __clang_major__ >= 17)
#define RILL_CLEARS_PLAIN_ 1
#define RILL_CLEAR_PLAIN_(T, records, n) \
    if (rill_k_plain) { \
        typedef RILL_EITHER_TYPE_(rill_k_plain != 0, T, short) rill_k_cast; \
        typedef RILL_BYTES_(rill_k_cast) rill_k_cast_bytes; \
        static const rill_k_cast rill_k_model = RILL_FILLED_(rill_k_cast, rill_k_cast_bytes, rill_fill_); \
        rill_keep_as_(RILL_ADDRESS_(rill_k_model), rill_fill_ == 1, sizeof rill_k_model, records, n); \
    }
#define RILL_CLEAR_PADDING_(T, records, n) RILL_QUIETLY_(RILL_FIND_PLAIN_(T) RILL_CLEAR_PLAIN_(T, records, n))
#else
#define RILL_CLEARS_PLAIN_ 0
#define RILL_CLEAR_PLAIN_(T, records, n)
#define RILL_CLEAR_PADDING_(T, records, n)
#endif

#ifdef __cplusplus
/* Initialises any member with all its bits set. A struct declines it, which passes it on to that
 * struct's own members. */
struct rill_ones_ {
    template <typename M, typename = std::enable_if_t<!std::is_aggregate_v<M> || std::is_union_v<M> ||
                                                      std::is_empty_v<M>>,
              typename = std::enable_if_t<std::is_trivially_copyable_v<M> && std::is_move_constructible_v<M>>>
    constexpr operator M() const noexcept {
        /* Only as a constant does it leave its own padding alone. */
        if constexpr (std::is_same_v<M, long double>) return -__builtin_nanl("0x7fffffffffffffffffffffffffff");
        else return filled<M>();
    }
    /* g++ 8 cannot move an anonymous union, whose first member must not stand for all of it. */
    template <typename M, typename = std::enable_if_t<std::is_union_v<M> && !std::is_move_constructible_v<M>>>
    operator M() const = delete;
    template <typename M> static M filled() noexcept {
        alignas(M) unsigned char ones[sizeof(M)];
        __builtin_memset(ones, std::is_same_v<M, bool> ? 1 : 0xff, sizeof ones);
        return static_cast<M &&>(*__builtin_launder(static_cast<M *>(static_cast<void *>(ones))));
    }
};
template <size_t> using rill_ones_at_ = rill_ones_;

template <typename T, size_t... I>
constexpr auto rill_takes_(int) -> decltype(T{rill_ones_at_<I>()...}, true) { return true; }
template <typename T, size_t... I> constexpr bool rill_takes_(...) { return false; }
template <typename T, size_t... I>
constexpr auto rill_has_more_(int) -> decltype(T{rill_ones_at_<I>()..., {}}, true) { return true; }
template <typename T, size_t... I> constexpr bool rill_has_more_(...) { return false; }

/* Adds an initialiser until T has one for each member. It gives up on a member that takes none. */
template <typename T, size_t... I> inline void rill_clear_members_(void *keys, size_t n) noexcept {
    if constexpr (sizeof...(I) > sizeof(T) + 64 || sizeof...(I) > 256) {
    } else if constexpr (!rill_takes_<T, I...>(0) || rill_takes_<T, I..., 0>(0)) {
        rill_clear_members_<T, I..., 0>(keys, n);
    } else if constexpr (!rill_has_more_<T, I...>(0)) {
        static const T model[1] = {T{rill_ones_at_<I>()...}};
        rill_keep_as_(model, false, sizeof(T), keys, n);
    }
}

template <typename T> struct rill_box_ { T value; };
template <typename T, bool wanted> RILL_INLINE_ void rill_settle_(void *keys, size_t n) noexcept {
    if constexpr (!wanted || std::has_unique_object_representations_v<T>) {
    } else if constexpr (std::is_same_v<T, long double>) {
        rill_clear_members_<rill_box_<T>>(keys, n);
    } else if constexpr (std::is_class_v<T> && std::is_aggregate_v<T>) {
        rill_clear_members_<T>(keys, n);
    }
}

#define RILL_PREPARE_KEYS_(T, keys, n) RILL_QUIETLY_(RILL_FIND_PLAIN_(T))
#define RILL_SETTLE_KEYS_(T, keys, n, unsettled) \
    RILL_QUIETLY_(RILL_CLEAR_PLAIN_(T, keys, n) \
                  rill_settle_<T, RILL_IS_MODELLED_(T) && rill_k_plain == 0>(keys, n);)
#else

/* In C a list without inner braces sets each member, but of a union only the first, and of a
 * complex number the real part. So unless the type is plain, the bits that it misses may matter, and
 * can only be checked. -1 fills an integer or a pointer. Stripes reach each byte of a float, and
 * short stripes that of a half float. */
#ifdef __clang__
#define RILL_LISTED_(T, name, value) RILL_QUIETLY_(static const T name[] = {RILL_512_OF_(value)};)
#else
#define RILL_LISTED_(T, name, value) \
    _Pragma("GCC diagnostic push") \
    _Pragma("GCC diagnostic ignored \"-Woverflow\"") \
    _Pragma("GCC diagnostic ignored \"-Wconversion\"") \
    _Pragma("GCC diagnostic ignored \"-Wsign-conversion\"") \
    _Pragma("GCC diagnostic ignored \"-Wfloat-conversion\"") \
    _Pragma("GCC diagnostic ignored \"-Wint-conversion\"") \
    _Pragma("GCC diagnostic ignored \"-Wc++-compat\"") \
    _Pragma("GCC diagnostic ignored \"-Wmissing-braces\"") \
    _Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"") \
    static const T name[] = {RILL_512_OF_(value)}; \
    _Pragma("GCC diagnostic pop")
#endif
#define RILL_STRIPES_ (~(__uint128_t)0 / 3)

/* Makes one model of the three. Only an integer's stripes lie within its ones. */
static inline void rill_merge_models_(const void *all_ones, const void *all_stripes, const void *all_short,
                                      size_t size, unsigned char *model) {
    const unsigned char *const ones = rill_bytes_of_(all_ones), *const stripes = rill_bytes_of_(all_stripes);
    const unsigned char *const short_stripes = rill_bytes_of_(all_short);
    for (size_t b = 0; b < size; b++) model[b] = (stripes[b] | short_stripes[b]) & ~ones[b] ? 0xff : ones[b];
}

/* Whether some key has a bit that the model lacks. A gap as long as the alignment is no padding. */
static inline bool rill_has_stray_bits_(const unsigned char *model, size_t size, size_t align,
                                        const unsigned char *keys, size_t n) {
    unsigned stray = 0;
    for (size_t b = 0, begin = 0, end = 0; b < size; b++) {
        if (b >= end)
            for (begin = end = b; end < size && !model[end];) end++;
        if (model[b] == 0xff || end - begin >= align) continue;
        for (size_t i = 0; i < n; i++) stray |= keys[i * size + b] & ~model[b];
    }
    return stray;
}

#define RILL_IS_LISTED_(T) \
    (RILL_IS_MODELLED_(T) && (RILL_SAME_TYPE_(T, long double) || \
                              __builtin_classify_type(*(T *)0) == __builtin_classify_type(*(rill_type *)0)))

/* An optimised loop may store the members alone, so keys that will be checked start as zeros. */
#define RILL_PREPARE_KEYS_(T, keys, n) \
    RILL_QUIETLY_(RILL_FIND_PLAIN_(T) \
                  enum { rill_k_lists = RILL_IS_LISTED_(T) && !(RILL_CLEARS_PLAIN_ && rill_k_plain) }; \
                  if (rill_k_lists && !rill_k_plain) __builtin_memset(keys, 0, (n) * sizeof(T));)
#define RILL_SETTLE_KEYS_(T, keys, n, unsettled) \
    RILL_QUIETLY_(RILL_CLEAR_PLAIN_(T, keys, n)) \
    if (rill_k_lists) { RILL_SETTLE_LISTED_(T, keys, n, unsettled) }
#define RILL_SETTLE_LISTED_(T, keys, n, unsettled) \
    typedef RILL_EITHER_TYPE_(rill_k_lists, T, char) rill_k_listed; \
    RILL_LISTED_(rill_k_listed, rill_k_ones, -1) \
    RILL_LISTED_(rill_k_listed, rill_k_stripes, RILL_STRIPES_) \
    RILL_LISTED_(rill_k_listed, rill_k_short, 0x555) \
    unsigned char rill_k_merged[sizeof(rill_k_listed)]; \
    rill_merge_models_(rill_k_ones, rill_k_stripes, rill_k_short, sizeof rill_k_merged, rill_k_merged); \
    if (rill_k_plain | RILL_SAME_TYPE_(T, long double)) \
        rill_keep_as_(rill_k_merged, true, sizeof rill_k_merged, keys, n); \
    else \
        unsettled = rill_has_stray_bits_(rill_k_merged, sizeof rill_k_merged, _Alignof(T), \
                                         (const unsigned char *)keys, n);
#endif
#endif
/* clang-format on */

#endif
