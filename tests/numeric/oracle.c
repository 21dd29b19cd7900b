#include "tests/numeric/oracle.h"

#include "base/type.h"

#include <math.h>
#include <mpfr.h>
#include <stdlib.h>
#include <string.h>

bool use_isa(int isa) {
    if (isa > (int)rill_best_isa()) return false;
    rill_isa_force((rill_isa)isa);
    return true;
}

double random_double(uint64_t *seed, uint64_t least, uint64_t greatest) {
    const uint64_t biased = least + random_below(seed, greatest - least + 1);
    const uint64_t fractions[] = {0, 0xfffffffffffff, random_bits(seed) >> 12};
    const uint64_t pick = random_below(seed, 16);
    const uint64_t bits = random_bits(seed) << 63 | biased << 52 | fractions[pick < 2 ? pick : 2];
    double x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

static void random_floats(uint64_t *seed, rill_kind kind, size_t n, void *out) {
    static const uint64_t spans[] = {0, 3, 20, 45, 90, 140, 190, 240, 700, 2046};
    const uint64_t bottom = kind == RILL_F32 ? 1023 - 150 : 0;
    const uint64_t range = kind == RILL_F32 ? 150 + 126 : 2046;
    uint64_t least = 0;
    uint64_t span = 0;
    for (size_t i = 0; i < n; i++) {
        if (i == 0 || random_below(seed, 4000) == 0) {
            span = spans[random_below(seed, 10)] % (range + 1);
            const uint64_t room = range - span;
            const uint64_t places[] = {0, room, room / 2, random_below(seed, room + 1)};
            least = bottom + places[random_below(seed, 4)];
        }
        const double x = random_below(seed, 50) ? random_double(seed, least, least + span) : -0.0;
        if (kind == RILL_F32)
            ((float *)out)[i] = (float)x;
        else
            ((double *)out)[i] = x;
    }
}

void *random_numbers(uint64_t *seed, rill_kind kind, size_t n) {
    const size_t size = rill_numeric_type(kind).size;
    uint8_t *const out = malloc(n ? n * size : 1);
    if (!out) abort();
    if (rill_is_float(kind)) {
        random_floats(seed, kind, n, out);
        return out;
    }
    /* Half of the arrays are nearly all ones or all zeros, which is where carries go wrong. */
    const uint64_t style = random_below(seed, 4);
    for (size_t i = 0; i < n * size; i++) {
        const bool any = style > 1 || random_below(seed, 50) == 0;
        out[i] = (uint8_t)(any ? random_bits(seed) : style * 0xff);
    }
    return out;
}

double oracle_round(const mpq_t q) {
    mpfr_t x;
    mpfr_set_emin(-1073);
    mpfr_set_emax(1024);
    mpfr_init2(x, 53);
    mpfr_subnormalize(x, mpfr_set_q(x, q, MPFR_RNDN), MPFR_RNDN);
    const double result = mpfr_get_d(x, MPFR_RNDN);
    mpfr_clear(x);
    return result;
}

/* Floats are counted in units of 2^-1074. Returns whether the number is -0.0. */
static bool read_number(mpz_t out, const void *data, rill_kind kind, size_t i) {
    switch (kind) {
    case RILL_I8: mpz_set_si(out, ((const int8_t *)data)[i]); return false;
    case RILL_I16: mpz_set_si(out, ((const int16_t *)data)[i]); return false;
    case RILL_I32: mpz_set_si(out, ((const int32_t *)data)[i]); return false;
    case RILL_I64: mpz_set_si(out, ((const int64_t *)data)[i]); return false;
    case RILL_U8: mpz_set_ui(out, ((const uint8_t *)data)[i]); return false;
    case RILL_U16: mpz_set_ui(out, ((const uint16_t *)data)[i]); return false;
    case RILL_U32: mpz_set_ui(out, ((const uint32_t *)data)[i]); return false;
    case RILL_U64: mpz_set_ui(out, ((const uint64_t *)data)[i]); return false;
    default: break;
    }
    const double x = kind == RILL_F32 ? ((const float *)data)[i] : ((const double *)data)[i];
    int exponent;
    mpz_set_d(out, ldexp(frexp(x, &exponent), 53));
    const int shift = exponent + 1074;
    mpz_mul_2exp(out, out, (mp_bitcnt_t)shift);
    mpz_tdiv_q_2exp(out, out, 53);
    return x == 0 && signbit(x);
}

/* z / (divisor * 2^scale) */
static double ratio(const mpz_t z, uint64_t divisor, mp_bitcnt_t scale) {
    mpq_t q;
    mpq_init(q);
    mpq_set_num(q, z);
    mpz_set_ui(mpq_denref(q), divisor);
    mpq_canonicalize(q);
    mpq_div_2exp(q, q, scale);
    const double result = oracle_round(q);
    mpq_clear(q);
    return result;
}

static rill_i128 to_i128(const mpz_t z) {
    mpz_t part;
    mpz_init(part);
    mpz_fdiv_r_2exp(part, z, 64);
    const uint64_t low = mpz_get_ui(part);
    mpz_fdiv_q_2exp(part, z, 64);
    const rill_i128 result = {low, mpz_get_si(part)};
    mpz_clear(part);
    return result;
}

/* The first position of the least number if `sign` is -1, and of the greatest if it is 1. */
static uint64_t find_extreme(const void *data, rill_kind kind, size_t n, int sign, double *value,
                             rill_i128 *integer) {
    mpz_t best;
    mpz_t x;
    mpz_inits(best, x, NULL);
    bool best_minus_zero = read_number(best, data, kind, 0);
    uint64_t position = 0;
    for (size_t i = 1; i < n; i++) {
        const bool minus_zero = read_number(x, data, kind, i);
        const int order = mpz_cmp(x, best);
        if ((order ? order : best_minus_zero - minus_zero) * sign <= 0) continue;
        mpz_set(best, x);
        best_minus_zero = minus_zero;
        position = i;
    }
    *value = best_minus_zero ? -0.0 : ratio(best, 1, rill_is_float(kind) ? 1074 : 0);
    if (rill_is_integer(kind)) *integer = to_i128(best);
    mpz_clears(best, x, NULL);
    return position;
}

rill_summary oracle_summary(const void *data, rill_kind kind, size_t n) {
    const mp_bitcnt_t scale = rill_is_float(kind) ? 1074 : 0;
    mpz_t x;
    mpz_t sum;
    mpz_t squares;
    mpz_inits(x, sum, squares, NULL);
    for (size_t i = 0; i < n; i++) {
        read_number(x, data, kind, i);
        mpz_add(sum, sum, x);
        mpz_addmul(squares, x, x);
    }
    mpz_mul_ui(squares, squares, n);
    mpz_submul(squares, sum, sum);
    rill_summary s = {.count = n, .kind = kind};
    s.sum = ratio(sum, 1, scale);
    s.mean = ratio(sum, n, scale);
    s.variance = ratio(squares, n * n, 2 * scale);
    s.sample_variance = n > 1 ? ratio(squares, n * (n - 1), 2 * scale) : NAN;
    s.stddev = sqrt(s.variance);
    s.sample_stddev = n > 1 ? sqrt(s.sample_variance) : NAN;
    s.argmin = find_extreme(data, kind, n, -1, &s.min, &s.integer_min);
    s.argmax = find_extreme(data, kind, n, 1, &s.max, &s.integer_max);
    if (rill_is_integer(kind)) s.integer_sum = to_i128(sum);
    mpz_clears(x, sum, squares, NULL);
    return s;
}

/* The terms of one cell, as a list. */
typedef struct members {
    rill_kind kind;
    const oracle_term *terms;
    const size_t *next;
    size_t first;
} members;

#define FOR_MEMBERS(t, m) for (const oracle_term *t = (m)->terms + (m)->first; t; t = after(m, t))

static const oracle_term *after(const members *m, const oracle_term *t) {
    const size_t next = m->next[t - m->terms];
    return next == SIZE_MAX ? NULL : m->terms + next;
}

static bool is_nan(const members *m, const oracle_term *t) {
    return m->kind == RILL_F64 && isnan(t->x);
}

static int compare_terms(rill_kind kind, const oracle_term *a, const oracle_term *b) {
    if (kind == RILL_F64 && a->x == b->x) return !signbit(a->x) - !signbit(b->x);
    if (kind == RILL_F64) return a->x < b->x ? -1 : 1;
    const uint64_t flip = (uint64_t)(kind == RILL_I64) << 63;
    return ((a->integer ^ flip) > (b->integer ^ flip)) -
           ((a->integer ^ flip) < (b->integer ^ flip));
}

static double extreme_of(const members *m, int sign, bool position) {
    const oracle_term *best = m->terms + m->first;
    FOR_MEMBERS(t, m) {
        const int order = is_nan(m, t) || is_nan(m, best) ? is_nan(m, t) - is_nan(m, best)
                                                          : sign * compare_terms(m->kind, t, best);
        if (order > 0 || (order == 0 && t->position < best->position)) best = t;
    }
    if (position) return (double)best->position;
    if (m->kind == RILL_F64) return isnan(best->x) ? NAN : best->x;
    return m->kind == RILL_I64 ? (double)(int64_t)best->integer : (double)best->integer;
}

/* The sum of the terms, or of the products, that are not finite: 0 if there are none. */
static double irregular_sum(const members *m, bool pairs) {
    double sum = 0;
    if (m->kind != RILL_F64) return 0;
    FOR_MEMBERS(t, m)
    if (!isfinite(t->x) || (pairs && !isfinite(t->y))) sum += pairs ? t->x * t->y : t->x;
    return isnan(sum) ? NAN : sum;
}

static double moment_of(const members *m, rill_op op, uint64_t n) {
    const double irregular = irregular_sum(m, false);
    if (irregular != 0) return op == RILL_OP_VARIANCE ? NAN : irregular;
    const mp_bitcnt_t scale = m->kind == RILL_F64 ? 1074 : 0;
    mpz_t x, sum, squares;
    mpz_inits(x, sum, squares, NULL);
    FOR_MEMBERS(t, m) {
        read_number(x, &t->x, m->kind, 0);
        mpz_add(sum, sum, x);
        if (op == RILL_OP_VARIANCE) mpz_addmul(squares, x, x);
    }
    if (op == RILL_OP_VARIANCE) {
        mpz_mul_ui(squares, squares, n);
        mpz_submul(squares, sum, sum);
    }
    const double result = op == RILL_OP_VARIANCE ? ratio(squares, n * n, 2 * scale)
                                                 : ratio(sum, op == RILL_OP_MEAN ? n : 1, scale);
    mpz_clears(x, sum, squares, NULL);
    return result;
}

static double weighted_mean(const mpz_t products, const mpz_t weights, double irregular) {
    if (mpz_sgn(weights) == 0 || isnan(irregular)) return NAN;
    if (irregular != 0) return irregular * mpz_sgn(weights);
    mpq_t q;
    mpq_init(q);
    mpq_set_num(q, products);
    mpq_set_den(q, weights);
    mpq_canonicalize(q);
    mpq_div_2exp(q, q, 1074);
    const double result = oracle_round(q);
    mpq_clear(q);
    return result;
}

static double product_of(const members *m, rill_op op) {
    double irregular = irregular_sum(m, true);
    mpz_t x, y, products, weights;
    mpz_inits(x, y, products, weights, NULL);
    FOR_MEMBERS(t, m) {
        if (!isfinite(t->y) && op == RILL_OP_WEIGHTED_MEAN) irregular = NAN;
        read_number(x, &(double){isfinite(t->x) ? t->x : 0}, RILL_F64, 0);
        read_number(y, &(double){isfinite(t->y) ? t->y : 0}, RILL_F64, 0);
        mpz_addmul(products, x, y);
        mpz_add(weights, weights, y);
    }
    const double result = op == RILL_OP_WEIGHTED_MEAN ? weighted_mean(products, weights, irregular)
                          : irregular != 0            ? irregular
                                                      : ratio(products, 1, 2148);
    mpz_clears(x, y, products, weights, NULL);
    return result;
}

static double reduce_members(const members *m, rill_op op) {
    if (m->first == SIZE_MAX)
        return op == RILL_OP_SUM || op == RILL_OP_DOT || op == RILL_OP_COUNT ? 0 : NAN;
    uint64_t n = 0;
    FOR_MEMBERS(t, m) n++;
    switch (op) {
    case RILL_OP_COUNT: return (double)n;
    case RILL_OP_MIN:
    case RILL_OP_ARGMIN: return extreme_of(m, -1, op == RILL_OP_ARGMIN);
    case RILL_OP_MAX:
    case RILL_OP_ARGMAX: return extreme_of(m, 1, op == RILL_OP_ARGMAX);
    case RILL_OP_DOT:
    case RILL_OP_WEIGHTED_MEAN: return product_of(m, op);
    default: return moment_of(m, op, n);
    }
}

void oracle_reduce(rill_op op, rill_kind kind, const oracle_term *terms, size_t count, double *out,
                   size_t n) {
    size_t *const next = malloc((count + n + 1) * sizeof *next);
    if (!next) abort();
    size_t *const first = memset(next + count, 0xff, n * sizeof *next);
    for (size_t i = count; i-- > 0;) {
        if (terms[i].cell >= n) abort();
        next[i] = first[terms[i].cell];
        first[terms[i].cell] = i;
    }
    for (size_t c = 0; c < n; c++)
        out[c] = reduce_members(&(members){kind, terms, next, first[c]}, op);
    free(next);
}
