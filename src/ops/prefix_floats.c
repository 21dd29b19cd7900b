/* Running sums of floats, each exact and rounded once. When the total and a batch all lie within
 * 126 bits of each other, as most data does, the batch is scanned in one 128-bit integer. Otherwise
 * the wide accumulator is rounded after every element. */
#include "kernels/exact.h"
#include "ops/prefix.h"

#include <math.h>
#include <string.h>

enum {
    WINDOW_BITS = 126,
    GROWTH_BITS = 10, /* a batch's sum is at most this much longer than its largest term */
    PIECES = 3        /* doubles that can hold any number of WINDOW_BITS */
};

_Static_assert(RILL_BATCH_MAX <= 1 << GROWTH_BITS, "a batch cannot outgrow its window");

/* Some numbers are multiples of 2^unit, and smaller than 2^top. */
typedef struct span {
    int32_t unit;
    int32_t top;
} span;

/* magnitude * 2^exponent, with an odd magnitude unless it is 0. Infinities and NaNs come out too
 * large for any window. */
typedef struct term {
    uint64_t magnitude;
    int32_t exponent;
    int32_t top;
    int64_t sign; /* 0 or -1 */
} term;

static inline double element(const void *in, rill_kind kind, size_t i) {
    return kind == RILL_F32 ? (double)((const float *)in)[i] : ((const double *)in)[i];
}

static inline term term_of(double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    const int32_t biased = (int32_t)(bits >> 52 & 0x7ff);
    const uint64_t mantissa = (bits & 0xfffffffffffff) | (uint64_t)(biased != 0) << 52;
    const int32_t zeros = __builtin_ctzll(mantissa | (uint64_t)1 << 52);
    const int32_t exponent = biased + (biased == 0) - 1075;
    return (term){mantissa >> zeros, exponent + zeros, exponent + 53, (int64_t)bits >> 63};
}

static inline void cover(span *s, double x) {
    const term t = term_of(x);
    if (t.magnitude && t.exponent < s->unit) s->unit = t.exponent;
    if (t.top > s->top) s->top = t.top;
}

static inline rill_int128 in_units(double x, int32_t unit) {
    const term t = term_of(x);
    const int64_t value = ((int64_t)t.magnitude ^ t.sign) - t.sign;
    /* Only a zero can have a shift that is out of range. */
    return (rill_int128)((rill_uint128)(rill_int128)value << ((t.exponent - unit) & 127));
}

/* Keeps 62 bits or more, with the lowest set if any below it was. Rounding that to 53 gives what
 * rounding the whole would, in two's complement too. */
static inline double rounded(rill_int128 sum, int32_t unit) {
    const int64_t high = (int64_t)(sum >> 63);
    const uint32_t shift = rill_floor_log2((uint64_t)(high ^ high >> 63) << 1 | 1);
    const bool inexact = (uint64_t)sum & (((uint64_t)1 << shift) - 1);
    const uint64_t scale_bits = (uint64_t)(unit + (int32_t)shift + 1023) << 52;
    double scale;
    memcpy(&scale, &scale_bits, sizeof scale);
    return (double)((int64_t)(sum >> shift) | inexact) * scale;
}

/* Writes doubles whose exact sum is the total, if there are so few. */
static bool take_pieces(const rill_wide *total, double pieces[PIECES]) {
    rill_wide rest = *total;
    double piece = rill_wide_round(&rest);
    for (size_t i = 0; i < PIECES && piece != 0 && isfinite(piece); i++) {
        pieces[i] = piece;
        rill_wide_add_double(&rest, -piece);
        piece = rill_wide_round(&rest);
    }
    return piece == 0;
}

/* Does nothing, and returns false, if the window is too narrow or leaves the normal doubles. */
static bool scan_in_window(const rill_prefix *p, rill_wide *total, const void *in, size_t n,
                           double *out) {
    const rill_kind kind = p->base.input.kind;
    const bool exclusive = p->exclusive;
    double pieces[PIECES] = {0};
    if (!take_pieces(total, pieces)) return false;
    span s = {.unit = 1023 - WINDOW_BITS, .top = -1074};
    for (size_t i = 0; i < n; i++) cover(&s, element(in, kind, i));
    s.top += GROWTH_BITS;
    for (size_t i = 0; i < PIECES; i++) cover(&s, pieces[i]);
    if (s.unit < -1022 || s.top + 1 - s.unit > WINDOW_BITS) return false;

    rill_int128 start = 0;
    for (size_t i = 0; i < PIECES; i++) start += in_units(pieces[i], s.unit);
    rill_int128 sum = start;
    for (size_t i = 0; i < n; i++) {
        const rill_int128 next = sum + in_units(element(in, kind, i), s.unit);
        out[i] = rounded(exclusive ? sum : next, s.unit);
        sum = next;
    }
    rill_wide_add_scaled(total, sum - start, s.unit);
    return true;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is the arithmetic's */
static rill_status scan(const rill_prefix *p, void *state, const void *in, size_t *n, void *out) {
    rill_wide *const total = &((rill_exact *)state)->total;
    double *const prefixes = out;
    if (scan_in_window(p, total, in, *n, prefixes)) return RILL_OK;
    for (size_t i = 0; i < *n; i++) {
        if (p->exclusive) prefixes[i] = rill_wide_round(total);
        rill_wide_add_double(total, element(in, p->base.input.kind, i));
        if (!p->exclusive) prefixes[i] = rill_wide_round(total);
    }
    return RILL_OK;
}

static rill_status add(const rill_prefix *p, void *state, const void *in, size_t n,
                       rill_ahead *ahead) {
    rill_exact_add(state, in, p->base.input.kind, n, ahead);
    return RILL_OK;
}

static rill_status merge(const rill_prefix *p, void *left, const void *right) {
    (void)p;
    rill_wide_merge(&((rill_exact *)left)->total, &((const rill_exact *)right)->total);
    return RILL_OK;
}

const rill_prefix_arithmetic rill_prefix_floats = {
    .exact = true, .add = add, .scan = scan, .merge = merge};
