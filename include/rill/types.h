/* Element types and batches. */
#ifndef RILL_TYPES_H
#define RILL_TYPES_H

#include <rill/status.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#include <type_traits>
#endif

/* Integers are typed by width and sign. Anything that is not one of the ten numbers is a
 * RILL_RECORD, pointers and bool too. */
typedef enum rill_kind {
    RILL_RECORD = 0,
    RILL_I8 = 1,  /* int8_t */
    RILL_I16 = 2, /* int16_t */
    RILL_I32 = 3, /* int32_t */
    RILL_I64 = 4, /* int64_t */
    RILL_U8 = 5,  /* uint8_t */
    RILL_U16 = 6, /* uint16_t */
    RILL_U32 = 7, /* uint32_t */
    RILL_U64 = 8, /* uint64_t */
    RILL_F32 = 9, /* float */
    RILL_F64 = 10 /* double */
} rill_kind;

/* An element's `kind`, `align` and `size`. Two record types match when the last two do. */
typedef struct rill_type {
    rill_kind kind;
    uint32_t align;
    size_t size;
} rill_type;

/* The limits of an element's type, in bytes. */
#define RILL_MAX_RECORD_SIZE ((size_t)1 << 30)
#define RILL_MAX_RECORD_ALIGN 4096

/* A run of `count` elements at `data`, valid during the call that receives it. */
typedef struct rill_batch {
    const void *data;
    size_t count;
    uint64_t position;       /* element i is at position + i, */
    const uint64_t *offsets; /* or at position + offsets[i] when this is not null */
} rill_batch;

/* The position of element i. It holds for a collector that asks with RILL_POSITIONS. */
static inline uint64_t rill_batch_position(const rill_batch *batch, size_t i) {
    return batch->position + (batch->offsets ? batch->offsets[i] : i);
}

#define RILL_WIDTH_RANK_(size) ((size) == 1 ? 0 : (size) == 2 ? 1 : (size) == 4 ? 2 : 3)
#define RILL_INTEGER_KIND_(is_signed, size) \
    (((is_signed) ? RILL_I8 : RILL_U8) + RILL_WIDTH_RANK_(size))

/* RILL_TYPE(T) is the rill_type of the C type T. RILL_TYPE_INIT(T) is the same as an initializer,
 * for static descriptors. */
#ifdef __cplusplus
template <typename T> constexpr rill_kind rill_kind_of_() noexcept {
    using U = std::remove_cv_t<T>;
    if constexpr (std::is_enum_v<U>) return rill_kind_of_<std::underlying_type_t<U>>();
    if (std::is_same_v<U, float>) return RILL_F32;
    if (std::is_same_v<U, double>) return RILL_F64;
    if (!std::is_integral_v<U> || std::is_same_v<U, bool> || sizeof(U) > 8) return RILL_RECORD;
    return static_cast<rill_kind>(RILL_INTEGER_KIND_(std::is_signed_v<U>, sizeof(U)));
}
template <typename T> constexpr rill_type rill_type_of_() noexcept {
    static_assert(std::is_trivially_copyable_v<T>, "rill copies elements byte by byte");
    return rill_type{rill_kind_of_<T>(), alignof(T), sizeof(T)};
}
#define RILL_KIND_OF_(T) rill_kind_of_<T>()
#define RILL_TYPE(T) rill_type_of_<T>()
#define RILL_TYPE_INIT(T) rill_type_of_<T>()
#else
/* clang-format off */
#define RILL_KIND_OF_(T) \
    ((rill_kind)_Generic(*(__typeof__(T) *)0, \
        char: RILL_INTEGER_KIND_((char)-1 < 0, 1), \
        signed char: RILL_I8, unsigned char: RILL_U8, \
        short: RILL_I16, unsigned short: RILL_U16, \
        int: RILL_I32, unsigned: RILL_U32, \
        long: RILL_I64, unsigned long: RILL_U64, \
        long long: RILL_I64, unsigned long long: RILL_U64, \
        float: RILL_F32, double: RILL_F64, default: RILL_RECORD))
#define RILL_TYPE_INIT(T) {RILL_KIND_OF_(T), _Alignof(T), sizeof(T)}
/* clang-format on */
#define RILL_TYPE(T) ((rill_type)RILL_TYPE_INIT(T))
#endif

RILL_BEGIN_DECLS

/* The type of a numeric kind. Any other kind gives a type of size 0, which no call accepts. */
RILL_API rill_type rill_numeric_type(rill_kind kind);

/* "f64", "u8" and so on, or "record". The text is static, and never null. */
RILL_API const char *rill_kind_name(rill_kind kind);

RILL_END_DECLS

#endif
