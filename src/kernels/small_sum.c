#include "kernels/small_sum.h"

#include "base/memory.h"
#include "kernels/kernels.h"

#include <math.h>

enum {
    BIAS = 4096,
    HIGHEST_UNIT = 2000, /* that rill_wide takes */
    WIDEST = 126,        /* bits of each of two numbers whose sum must fit */
    /* A window is placed with this many bits up to the top of its total, which leaves about as much
     * room for smaller terms as for a larger total. */
    USUAL = 92,
    PINNED_MOVES = 32, /* after which an outlier is taken to be pinning the window */
    MOST_MOVES = 128,
    AT_ONCE = 256,
    LOOKAHEAD = 16, /* terms between a prefetch of levels and their use */
    SAMPLED = 4,    /* sums, for a scale to share */
    AHEAD_EVERY = 4 /* terms for each line prefetched */
};

/* value * 2^exponent */
typedef struct term {
    rill_int128 value;
    int32_t exponent;
} term;

static term window_of(const rill_small_sum *s) {
    return (term){s->window, (int32_t)s->scale - BIAS};
}

/* The exponents of the lowest bit of a term that is not 0, and of the bit above its highest. */
static int32_t bottom(term t) {
    const uint64_t low = (uint64_t)t.value;
    return t.exponent +
           (low ? __builtin_ctzll(low) : 64 + __builtin_ctzll((uint64_t)(t.value >> 64)));
}

static int32_t top(term t) {
    const rill_uint128 size = t.value < 0 ? -(rill_uint128)t.value : (rill_uint128)t.value;
    const uint64_t high = (uint64_t)(size >> 64);
    return t.exponent + 1 +
           (int32_t)(high ? 64 + rill_floor_log2(high) : rill_floor_log2((uint64_t)size));
}

static int32_t lesser(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static int32_t greater(int32_t a, int32_t b) {
    return a > b ? a : b;
}

static rill_int128 in_units(term t, int32_t unit) {
    if (!t.value) return 0;
    if (t.exponent < unit) return t.value >> (unit - t.exponent);
    return (rill_int128)((rill_uint128)t.value << (t.exponent - unit));
}

static inline bool has_given_up(const rill_small_sum *s) {
    return s->spilled && !s->scale;
}

/* Terms that are far apart would move a window again and again, so it is given up. */
static rill_status give_up_window(rill_small_sum *s, term t) {
    const term held = window_of(s);
    s->window = 0;
    s->scale = s->moves = 0;
    const rill_status status = rill_levels_add(&s->spilled, held.value, held.exponent);
    return status ? status : rill_levels_add(&s->spilled, t.value, t.exponent);
}

/* Adds any term, by moving the window if it can. */
static __attribute__((noinline)) rill_status add_moving(rill_small_sum *s, term t) {
    if (!t.value) return RILL_OK;
    if (has_given_up(s)) return rill_levels_add(&s->spilled, t.value, t.exponent);
    term held = window_of(s);
    int32_t low = held.value ? lesser(bottom(t), bottom(held)) : bottom(t);
    int32_t high = held.value ? greater(top(t), top(held)) : top(t);
    if (held.value && (high - low > WIDEST || ++s->moves > MOST_MOVES)) return give_up_window(s, t);
    if (held.value && s->moves % PINNED_MOVES == 0) {
        const rill_status status = rill_levels_add(&s->spilled, held.value, held.exponent);
        if (status) return status;
        held.value = 0;
        low = bottom(t);
        high = top(t);
    }
    const int32_t unit = greater(lesser(lesser(low, high - USUAL), HIGHEST_UNIT), RILL_WIDE_LOWEST);
    s->window = in_units(held, unit) + in_units(t, unit);
    s->scale = (uint32_t)(unit + BIAS);
    return RILL_OK;
}

/* A load is cheaper than a shift by a variable, without BMI2. */
#define FOUR_POWERS(n) 1LL << (n), 2LL << (n), 4LL << (n), 8LL << (n)
#define TWENTY_POWERS(n)                                                               \
    FOUR_POWERS(n), FOUR_POWERS((n) + 4), FOUR_POWERS((n) + 8), FOUR_POWERS((n) + 12), \
        FOUR_POWERS((n) + 16)
static const int64_t powers[] = {TWENTY_POWERS(0), TWENTY_POWERS(20), TWENTY_POWERS(40),
                                 1LL << 60,        1LL << 61,         1LL << 62};

static inline bool add_in_place(rill_small_sum *s, int64_t mantissa, int32_t exponent) {
    const uint32_t shift = (uint32_t)(exponent + BIAS) - s->scale;
    rill_int128 total;
    if (__builtin_expect(shift >= RILL_LENGTH(powers), 0))
        return !s->scale && rill_levels_add_in_place(s->spilled, mantissa, exponent);
    if (__builtin_add_overflow(s->window, (rill_int128)mantissa * powers[shift], &total))
        return false;
    s->window = total;
    return true;
}

static inline rill_status add(rill_small_sum *s, int64_t mantissa, int32_t exponent) {
    return add_in_place(s, mantissa, exponent) ? RILL_OK
                                               : add_moving(s, (term){mantissa, exponent});
}

/* 2^63 terms of 64 bits cannot overflow a window, so for integers it stays put. */
static inline void add_integer(rill_small_sum *s, rill_int128 value, int32_t exponent) {
    s->window += value;
    s->scale = (uint32_t)(exponent + BIAS);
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
    return greater(biased_exponent(bits), 1) - 1075;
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

/* Gives a window another scale, if it can keep all its bits. */
static bool rescale(rill_small_sum *s, uint32_t scale) {
    const term held = window_of(s);
    const int32_t unit = (int32_t)scale - BIAS;
    if (held.value && (bottom(held) < unit || top(held) - unit > WIDEST)) return false;
    s->window = in_units(held, unit);
    s->scale = scale;
    return true;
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
    if (!scale || !rill_kernels()->to_fixed(in, n, (int32_t)scale - BIAS, terms, ahead)) return 0;
    cursor c = cursor_of(ahead);
    for (size_t i = 0;;) {
        i = scatter_fixed(&to, scale, terms, i, n, &c);
        if (i == n || target(to, i)->scale == scale || !rescale(target(to, i), scale)) return i;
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
    if (has_given_up(target(to, 0)) && has_given_up(target(to, n / 2))) {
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

rill_status rill_small_merge(rill_small_sum *s, const rill_small_sum *other) {
    rill_int128 total;
    s->special |= other->special;
    const rill_status status = rill_levels_merge(&s->spilled, other->spilled);
    if (status) return status;
    if (!s->window) s->scale = other->scale;
    if (s->scale != other->scale || __builtin_add_overflow(s->window, other->window, &total))
        return add_moving(s, window_of(other));
    s->window = total;
    return RILL_OK;
}

rill_status rill_small_add_limbs(rill_small_sum *s, const int64_t *limbs, uint32_t n,
                                 int32_t exponent) {
    /* The window takes only what a sum of doubles can be, which is all that it can round. */
    const bool fits = exponent >= -1056 && exponent + (int32_t)n * RILL_WIDE_DIGIT <= 1088;
    rill_status status = RILL_OK;
    for (uint32_t i = 0; fits && i < n && !status; i++)
        status = add_moving(s, (term){limbs[i], exponent + (int32_t)i * RILL_WIDE_DIGIT});
    if (fits || !n) return status;
    rill_wide *const wide = rill_levels_wide(&s->spilled);
    if (!wide) return RILL_ERR_NO_MEMORY;
    rill_wide_add_limbs(wide, limbs, n, exponent);
    return RILL_OK;
}

void rill_small_widen(const rill_small_sum *s, rill_wide *w) {
    w->special |= s->special;
    rill_levels_widen(s->spilled, w);
    rill_wide_add_scaled(w, s->window, window_of(s).exponent);
}

/* Only the conversion rounds: a total that is subnormal has too few bits to lose any. */
double rill_small_round(const rill_small_sum *s) {
    if (!s->spilled && !s->special) return ldexp((double)s->window, window_of(s).exponent);
    rill_wide w = {0};
    rill_small_widen(s, &w);
    return rill_wide_round(&w);
}

void rill_small_free(rill_small_sum *s) {
    if (s->spilled) rill_levels_free(s->spilled);
}
