/* Hard numbers, as the elements of a trial. */
#include "tests/arrays/trial.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A format's range, in the biased exponents of doubles. */
typedef struct range {
    uint64_t least, most;
    int digits;
} range;

static const range of_doubles = {0, 2046, DBL_MANT_DIG};
static const range of_floats = {1023 - 149, 1023 + 127, FLT_MANT_DIG};

static double near(uint64_t *seed, uint64_t exponent, uint64_t reach) {
    return random_double(seed, exponent - reach, exponent + reach);
}

static double special(uint64_t *seed) {
    static const double values[] = {NAN, -NAN, INFINITY, INFINITY, -INFINITY, -0.0, 0.0};
    return values[random_below(seed, sizeof values / sizeof *values)];
}

/* Sums of these fall on ties, and just beside them. */
static double halfway(uint64_t *seed, const range *r) {
    const int exponents[] = {0, 0, 1 - r->digits, -52, -53, -53, -54, -106, -107, -140};
    return ldexp(random_below(seed, 4) ? 1 : -1, exponents[random_below(seed, 10)]);
}

static double draw_float(uint64_t *seed, flavour f, const range *r) {
    const double sign = random_below(seed, 2) ? 1 : -1;
    const double plain = near(seed, 1023, 4);
    const uint64_t chance = random_below(seed, 1000), half = (r->most - 1023) / 2;
    uint64_t pooled = chance % 2;
    switch (f) {
    case FEW_VALUES: return (double)(chance % 5) - 2;
    case CANCELLING: return chance < 200 ? plain : sign * near(&pooled, 1023 + half / 3, half / 4);
    case HALFWAY: return halfway(seed, r);
    case CLUSTERED: return 1e6 + ldexp((double)(chance % 8), 20 - r->digits);
    case SUBNORMAL: return random_double(seed, r->least, r->least + (r->least ? 25 : 2));
    case NEAR_OVERFLOW: return random_double(seed, r->most - 2, r->most);
    case DECADES_20: return near(seed, 1023, 33);
    case DECADES_600: return random_double(seed, r->least, r->most);
    case LARGE_FACTORS: return near(seed, 1023 + half, 12);
    case SMALL_FACTORS: return near(seed, 1023 - half, 40);
    case OUTLIERS: return chance < 3 ? random_double(seed, r->least, r->most) : plain;
    case ZEROS: return sign * 0.0;
    case MISSING: return chance < 300 ? copysign(NAN, sign) : plain;
    case RARELY_SPECIAL: return chance < 3 ? special(seed) : plain;
    case OFTEN_SPECIAL: return chance < 400 ? special(seed) : plain;
    default: return plain;
    }
}

static uint64_t draw_integer(uint64_t *seed, flavour f, size_t size) {
    const uint64_t top = (uint64_t)1 << (8 * size - 1), small = random_below(seed, 5) - 2;
    switch (f % 5) {
    case 0: return random_bits(seed);
    case 1: return small;
    case 2: return top + small; /* the ends of a signed type */
    case 3: return (top >> (size == 8 ? 10 : 1)) + small;
    default: return random_bits(seed) >> random_below(seed, 64);
    }
}

static void draw_number(uint64_t *seed, flavour f, rill_type type, void *out) {
    if (type.kind == RILL_F64) {
        *(double *)out = draw_float(seed, f, &of_doubles);
    } else if (type.kind == RILL_F32) {
        *(float *)out = (float)draw_float(seed, f, &of_floats);
    } else {
        const uint64_t bits = draw_integer(seed, f, type.size);
        memcpy(out, &bits, type.size);
    }
}

static uint64_t draw_cell(uint64_t *seed, const trial *t, size_t i) {
    const uint64_t any = random_below(seed, t->cells);
    switch (t->spread) {
    case RAGGED: return (i / 5 + any % 3) % t->cells;
    case GAPS: return any - any % 7;
    case ONE_HOT: return random_below(seed, 10) ? t->cells / 3 : any;
    default: return any;
    }
}

static rill_type type_of(const trial *t) {
    if (t->target == CELLS)
        return takes_pairs(t->op) ? RILL_TYPE(rill_weighted_deposit) : RILL_TYPE(rill_deposit);
    return takes_pairs(t->op) ? RILL_TYPE(rill_pair) : rill_numeric_type(t->kind);
}

void make_elements(trial *t) {
    uint64_t seed = t->seed;
    t->type = type_of(t);
    t->data = allocate(t->count, t->type.size);
    const rill_type number = t->type.kind == RILL_RECORD ? RILL_TYPE(double) : t->type;
    for (size_t i = 0; i < t->count; i++) {
        char *at = t->data + i * t->type.size;
        if (t->target == CELLS) {
            *(uint64_t *)at = draw_cell(&seed, t, i);
            at += sizeof(uint64_t);
        }
        draw_number(&seed, t->flavours[0], number, at);
        if (takes_pairs(t->op)) draw_number(&seed, t->flavours[1], number, at + sizeof(double));
    }
}
