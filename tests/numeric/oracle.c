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
