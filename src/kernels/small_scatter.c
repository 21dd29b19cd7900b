/* The loops that add terms to small sums. */
#include "kernels/kernels.h"
#include "kernels/small_sum.h"

#include <string.h>

enum {
    AT_ONCE = 256,
    LOOKAHEAD = 16, /* terms between a prefetch of levels and their use */
    SAMPLED = 4,    /* sums, for a scale to share */
    AHEAD_EVERY = 4 /* terms for each line prefetched */
};

/* A load is cheaper than a shift by a variable, without BMI2. */
#define FOUR_POWERS(n) 1LL << (n), 2LL << (n), 4LL << (n), 8LL << (n)
#define TWENTY_POWERS(n)                                                               \
    FOUR_POWERS(n), FOUR_POWERS((n) + 4), FOUR_POWERS((n) + 8), FOUR_POWERS((n) + 12), \
        FOUR_POWERS((n) + 16)
static const int64_t powers[] = {TWENTY_POWERS(0), TWENTY_POWERS(20), TWENTY_POWERS(40),
                                 1LL << 60,        1LL << 61,         1LL << 62};

static inline bool add_in_place(rill_small_sum *s, int64_t mantissa, int32_t exponent) {
    const uint32_t shift = (uint32_t)(exponent + RILL_SMALL_BIAS) - s->scale;
    rill_int128 total;
    if (__builtin_expect(shift >= RILL_LENGTH(powers), 0))
        return !s->scale && rill_levels_add_in_place(s->spilled, mantissa, exponent);
    if (__builtin_add_overflow(s->window, (rill_int128)mantissa * powers[shift], &total))
        return false;
    s->window = total;
    return true;
}

static inline rill_status add(rill_small_sum *s, int64_t mantissa, int32_t exponent) {
    return add_in_place(s, mantissa, exponent) ? RILL_OK : rill_small_add(s, mantissa, exponent);
}

/* 2^63 terms of 64 bits cannot overflow a window, so for integers it stays put. */
static inline void add_integer(rill_small_sum *s, rill_int128 value, int32_t exponent) {
    s->window += value;
    s->scale = (uint32_t)(exponent + RILL_SMALL_BIAS);
}

static inline rill_small_sum *target(rill_small_targets to, size_t i) {
    return (rill_small_sum *)((char *)to.first + to.ids[i] * to.stride);
}

static rill_small_targets skipping(rill_small_targets to, size_t n) {
    return (rill_small_targets){to.first, to.stride, to.ids + n};
}

#define FRACTION ((int64_t)0xfffffffffffff)

/* The bits of a float of either kind, as a double. */
static inline int64_t bits_at(const void *in, rill_kind kind, size_t i) {
    const double x = kind == RILL_F32 ? ((const float *)in)[i] : ((const double *)in)[i];
    int64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static inline int32_t biased_exponent(int64_t bits) {
    return (int32_t)(bits >> 52 & 0x7ff);
}

/* A finite double is this times 2^unit_of(bits), apart from its sign. */
static inline int64_t magnitude(int64_t bits) {
    return (bits & FRACTION) | (biased_exponent(bits) ? FRACTION + 1 : 0);
}

static inline int32_t unit_of(int64_t bits) {
    return biased_exponent(bits) + !biased_exponent(bits) - 1075;
}

static inline int64_t with_sign(int64_t size, int64_t bits) {
    return (size ^ bits >> 63) - (bits >> 63);
}

static __attribute__((noinline)) rill_status add_float(rill_small_sum *s, int64_t bits) {
    const int32_t biased = biased_exponent(bits);
    if (biased != 0x7ff) return add(s, with_sign(magnitude(bits), bits), unit_of(bits));
    const uint16_t infinity = bits < 0 ? RILL_WIDE_MINUS_INF : RILL_WIDE_PLUS_INF;
    s->special = (uint16_t)(s->special | (bits & FRACTION ? RILL_WIDE_NAN : infinity));
    return RILL_OK;
}

/* The bytes that the source wants next. */
typedef struct cursor {
    uintptr_t line;
    uintptr_t end;
} cursor;

static cursor cursor_of(const rill_ahead *ahead) {
    return ahead->arrays ? (cursor){ahead->at[0], ahead->at[0] + ahead->bytes[0]} : (cursor){0};
}

static inline void fetch_line(cursor *c) {
    if (c->line < c->end) __builtin_prefetch((const void *)c->line);
    c->line += RILL_CACHE_LINE;
}

static inline bool add_fixed(rill_small_sum *s, uint32_t scale, const rill_int128 *value) {
    rill_int128 total;
    if (s->scale != scale || __builtin_add_overflow(s->window, *value, &total)) return false;
    s->window = total;
    return true;
}

/* Adds terms from i on, and returns the index of the first that it cannot. It makes no call, so
 * that everything stays in registers. */
static __attribute__((noinline)) size_t scatter_fixed(const rill_small_targets *targets,
                                                      uint32_t scale, const rill_int128 *terms,
                                                      size_t i, size_t n, cursor *ahead) {
    const rill_small_targets to = *targets;
    cursor c = *ahead;
    for (; i + AHEAD_EVERY <= n; i += AHEAD_EVERY) {
        fetch_line(&c);
#pragma GCC unroll 4
        for (size_t j = 0; j < AHEAD_EVERY; j++) {
            if (__builtin_expect(add_fixed(target(to, i + j), scale, terms + i + j), 1)) continue;
            *ahead = c;
            return i + j;
        }
    }
    while (i < n && add_fixed(target(to, i), scale, terms + i)) i++;
    return i;
}

/* Sums of terms of like size can share a scale, and then vector code does the shifting. This takes
 * the greatest of a few scales, on which the windows soon agree, and moves the others to it. It
 * returns how many terms it added before that failed. */
static size_t scatter_alike(rill_small_targets to, const double *in, size_t n, rill_ahead *ahead) {
    _Alignas(RILL_CACHE_LINE) rill_int128 terms[AT_ONCE];
    uint32_t scale = 0;
    for (size_t i = 0; i < rill_least(n, SAMPLED); i++)
        scale = (uint32_t)rill_most(scale, target(to, i)->scale);
    if (!scale || !rill_kernels()->to_fixed(in, n, (int32_t)scale - RILL_SMALL_BIAS, terms, ahead))
        return 0;
    cursor c = cursor_of(ahead);
    for (size_t i = 0;;) {
        i = scatter_fixed(&to, scale, terms, i, n, &c);
        if (i == n || target(to, i)->scale == scale || !rill_small_rescale(target(to, i), scale))
            return i;
    }
}

/* As scatter_fixed, for sums that have given up their windows. Their levels may be anywhere. */
static __attribute__((noinline)) size_t scatter_levels(const rill_small_targets *targets,
                                                       const int64_t *mantissas,
                                                       const int64_t *exponents, size_t i,
                                                       size_t n) {
    const rill_small_targets to = *targets;
    for (; i < n; i++) {
        const uintptr_t later = (uintptr_t)target(to, rill_least(i + LOOKAHEAD, n - 1))->spilled;
        __builtin_prefetch((const void *)later);
        __builtin_prefetch((const void *)(later + RILL_CACHE_LINE));
        if (!rill_levels_add_in_place(target(to, i)->spilled, mantissas[i], (int32_t)exponents[i]))
            break;
    }
    return i;
}

/* Adds at most AT_ONCE terms. The exponent that marks one as unusual fits no window. */
static rill_status scatter_doubles(rill_small_targets to, const double *in, size_t n,
                                   cursor ahead) {
    _Alignas(RILL_CACHE_LINE) int64_t mantissas[AT_ONCE];
    _Alignas(RILL_CACHE_LINE) int64_t exponents[AT_ONCE];
    rill_status status = RILL_OK;
    size_t i = 0;
    rill_kernels()->take_apart(in, n, mantissas, exponents);
    if (rill_small_has_given_up(target(to, 0)) && rill_small_has_given_up(target(to, n / 2))) {
        for (; !status && (i = scatter_levels(&to, mantissas, exponents, i, n)) < n; i++)
            status = add_float(target(to, i), bits_at(in, RILL_F64, i));
        return status;
    }
    for (; i + AHEAD_EVERY <= n; i += AHEAD_EVERY) {
        fetch_line(&ahead);
#pragma GCC unroll 4
        for (size_t j = 0; j < AHEAD_EVERY; j++) {
            rill_small_sum *const s = target(to, i + j);
            if (__builtin_expect(add_in_place(s, mantissas[i + j], (int32_t)exponents[i + j]), 1))
                continue;
            if ((status = add_float(s, bits_at(in, RILL_F64, i + j)))) return status;
        }
    }
    for (; i < n && !status; i++) status = add_float(target(to, i), bits_at(in, RILL_F64, i));
    return status;
}

rill_status rill_small_scatter(rill_small_targets to, const void *in, rill_kind kind, size_t n,
                               rill_ahead *ahead) {
    if (rill_is_integer(kind)) {
        for (size_t i = 0; i < n; i++) add_integer(target(to, i), rill_integer_at(in, kind, i), 0);
        return RILL_OK;
    }
    rill_status status = RILL_OK;
    for (size_t at = 0; at < n && !status; at += AT_ONCE) {
        double widened[AT_ONCE];
        const size_t count = rill_least(n - at, AT_ONCE);
        for (size_t i = 0; kind == RILL_F32 && i < count; i++)
            widened[i] = ((const float *)in)[at + i];
        const double *const terms = kind == RILL_F32 ? widened : (const double *)in + at;
        rill_ahead share = rill_ahead_share(ahead, rill_divide_up(n - at, AT_ONCE));
        const size_t done = scatter_alike(skipping(to, at), terms, count, &share);
        if (done < count)
            status = scatter_doubles(skipping(to, at + done), terms + done, count - done,
                                     cursor_of(&share));
    }
    return status;
}

static rill_status add_float_square(rill_small_sum pair[2], int64_t bits) {
    if (biased_exponent(bits) == 0x7ff) return RILL_OK;
    const rill_int128 square = (rill_int128)magnitude(bits) * magnitude(bits);
    const int32_t exponent = 2 * unit_of(bits);
    const rill_status status = add(&pair[0], (int64_t)(square >> 53), exponent + 53);
    return status ? status : add(&pair[1], (int64_t)(square & (2 * FRACTION + 1)), exponent);
}

rill_status rill_small_scatter_squares(rill_small_targets to, const void *in, rill_kind kind,
                                       size_t n) {
    rill_status status = RILL_OK;
    for (size_t i = 0; i < n && !status; i++) {
        rill_small_sum *const pair = target(to, i);
        if (rill_is_float(kind)) {
            status = add_float_square(pair, bits_at(in, kind, i));
            continue;
        }
        const rill_uint128 x = (rill_uint128)rill_integer_at(in, kind, i);
        add_integer(&pair[0], (uint64_t)(x * x >> 64), 64);
        add_integer(&pair[1], (uint64_t)(x * x), 0);
    }
    return status;
}
