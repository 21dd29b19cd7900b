/* Compact sums against wide ones, at every scale. Whole totals are compared, and then the bits of
 * all that is rounded from them. */
#include "kernels/compact_scatter.h"
#include "kernels/key.h"
#include "saved/codec.h"
#include "tests/sort/model.h"

#include <float.h>
#include <math.h>

enum { CELLS = 7, N = 600 };

typedef struct cell {
    rill_compact sum;
    rill_compact squares[RILL_PRODUCT_COMPONENTS];
    rill_compact products[RILL_PRODUCT_COMPONENTS];
} cell;

typedef struct model {
    rill_wide sum, squares, products;
    uint64_t count;
} model;

static cell cells[CELLS];
static model models[CELLS];
static double x[N], y[N];
static uint32_t ids[N];
static uint64_t seed = 1;

static void free_parts(rill_compact *s, size_t parts) {
    for (size_t i = 0; i < parts; i++) rill_spill_free(s[i].spill);
}

static void clear(void) {
    for (cell *c = cells; c < cells + CELLS; c++) {
        free_parts(&c->sum, 1);
        free_parts(c->squares, RILL_PRODUCT_COMPONENTS);
        free_parts(c->products, RILL_PRODUCT_COMPONENTS);
    }
    memset(cells, 0, sizeof cells);
    memset(models, 0, sizeof models);
}

static rill_status add_numbers(const void *in, rill_kind kind, size_t n, size_t stride) {
    rill_ahead none = {0};
    const rill_scatterer sums = rill_scatterer_for(&cells->sum, stride, ids, &none);
    const rill_scatterer squares = rill_scatterer_for(cells->squares, stride, ids, &none);
    const rill_status status = rill_add_numbers(&sums.base, in, kind, n);
    return status ? status : rill_add_squares(&squares.base, in, kind, n);
}

/* Adds x, its squares and its products with y. With a stride of 0 all go to the first cell. */
static rill_status add(size_t n, size_t stride) {
    for (size_t i = 0; i < n; i++) {
        model *const m = models + (stride ? ids[i] : 0);
        m->count++;
        rill_wide_add_double(&m->sum, x[i]);
        rill_wide_add_product(&m->squares, x[i], x[i]);
        rill_wide_add_product(&m->products, x[i], y[i]);
    }
    rill_ahead none = {0};
    const rill_scatterer products = rill_scatterer_for(cells->products, stride, ids, &none);
    const rill_status status = add_numbers(x, RILL_F64, n, stride);
    return status ? status : rill_add_products(&products.base, x, y, n);
}

static bool same_bits(double a, double b) {
    uint64_t bits[2];
    memcpy(bits, &a, sizeof a);
    memcpy(bits + 1, &b, sizeof b);
    return bits[0] == bits[1];
}

/* A compact sum knows only that it is NaN, and not from which infinities. */
static bool saves_as(const rill_compact *s, size_t parts, const rill_wide *w) {
    const rill_wide nan = {.special = RILL_WIDE_NAN};
    uint8_t bytes[2][sizeof *w];
    rill_encoder a = {.bytes = bytes[0], .capacity = sizeof *w, .fixed = true};
    rill_encoder b = {.bytes = bytes[1], .capacity = sizeof *w, .fixed = true};
    rill_put_compact(&a, s, parts);
    rill_put_wide(&b, isnan(rill_wide_round(w)) ? &nan : w);
    return !a.status && a.size == b.size && !memcmp(bytes[0], bytes[1], a.size);
}

static rill_status load(rill_compact *s, size_t parts, const rill_wide *w) {
    uint8_t bytes[sizeof *w];
    rill_encoder e = {.bytes = bytes, .capacity = sizeof bytes, .fixed = true};
    rill_put_wide(&e, w);
    rill_decoder d = {.next = bytes, .left = e.size};
    if (parts == 1)
        rill_get_add_compact(&d, s);
    else
        rill_get_add_products(&d, s);
    return d.status;
}

static rill_status check_sum(const rill_compact *s, size_t parts, const rill_wide *w) {
    CHECK(saves_as(s, parts, w));
    CHECK(same_bits(rill_compact_round(s, parts), rill_wide_round(w)));
    rill_compact loaded[RILL_PRODUCT_COMPONENTS] = {{0}};
    const rill_status status = load(loaded, parts, w);
    CHECK(status || saves_as(loaded, parts, w));
    free_parts(loaded, parts);
    return status;
}

static rill_status check(const cell *c, const model *m) {
    const uint64_t n = rill_most(m->count, 1);
    CHECK(same_bits(rill_compact_mean(&c->sum, n), rill_wide_quotient(&m->sum, n)));
    CHECK(same_bits(rill_compact_ratio(c->products, &c->sum),
                    rill_wide_ratio(&m->products, &m->sum)));
    CHECK(same_bits(rill_compact_variance(c->squares, &c->sum, n),
                    rill_wide_comoment(&m->squares, &m->sum, &m->sum, n, n)));
    rill_status status = check_sum(&c->sum, 1, &m->sum);
    if (!status) status = check_sum(c->squares, RILL_PRODUCT_COMPONENTS, &m->squares);
    return status ? status : check_sum(c->products, RILL_PRODUCT_COMPONENTS, &m->products);
}

static rill_status merge(size_t to, size_t from) {
    models[to].count += models[from].count;
    rill_wide_merge(&models[to].sum, &models[from].sum);
    rill_wide_merge(&models[to].squares, &models[from].squares);
    rill_wide_merge(&models[to].products, &models[from].products);
    rill_status status = rill_compact_merge(&cells[to].sum, &cells[from].sum);
    for (size_t i = 0; i < RILL_PRODUCT_COMPONENTS && !status; i++) {
        status = rill_compact_merge(cells[to].squares + i, cells[from].squares + i);
        if (!status) status = rill_compact_merge(cells[to].products + i, cells[from].products + i);
    }
    return status;
}

static void check_and_clear(void) {
    CHECK_OK(merge(CELLS - 1, 0));
    for (size_t i = 0; i < CELLS; i++) CHECK_OK(check(cells + i, models + i));
    clear();
}

static int below(int bound) {
    return (int)random_below(&seed, (uint64_t)bound);
}

/* It has so many bits, either sign, and an exponent from `lowest` on. */
static double random_term(int bits, int lowest, int span) {
    const double mantissa = 1 + ldexp((double)random_below(&seed, 1ULL << (bits - 1)), 1 - bits);
    return ldexp(below(2) ? mantissa : -mantissa, lowest + below(span));
}

static void draw(size_t n, int bits, int lowest, int span) {
    for (size_t i = 0; i < n; i++) {
        ids[i] = (uint32_t)below(CELLS);
        x[i] = random_term(bits, lowest, span);
        y[i] = random_term(bits, -2, 4);
    }
}

TEST(compact_sums_take_terms_anywhere_and_any_distance_apart) {
    static const int spans[] = {1, 8, 60, 110, 300, 700, 2098};
    FOR_ISAS(isa) for (int round = 0; round < 280; round++) {
        const int span = spans[round % 7];
        const int starts[] = {-1074, 1024 - span, -span / 2, -1074 + below(2099 - span)};
        const int lowest = span > 2000 ? -1074 : starts[round % 4];
        const size_t n = (size_t)below(round % 3 ? N : 40);
        const size_t stride = round % 5 ? sizeof(cell) : 0;
        draw(n, below(2) ? 53 : 1 + below(53), lowest, span);
        for (size_t i = 1; round % 11 < 3 && i < n; i++) ids[i] = below(40) ? ids[i - 1] : ids[i];
        CHECK_OK(add(n, stride));
        /* All but a few terms cancel. */
        for (size_t i = 0; i < n; i++) x[i] = below(50) ? -x[i] : -0.0;
        if (below(2)) CHECK_OK(add(n, stride));
        check_and_clear();
    }
}

/* A few terms that differ only in their last bits, perhaps with one far below to break the tie. */
TEST(compact_sums_round_ties_and_near_ties) {
    static const int scales[] = {0, 0, 0, -225, 225, -450, 449, -1020, 1020};
    for (int round = 0; round < 6000; round++) {
        const size_t n = 1 + (size_t)below(4 * CELLS);
        const int bits = below(2) ? 53 : 24 + below(8);
        const double base = random_term(below(2) ? bits : 1, scales[round % 9], 1);
        const double centre = random_term(53, 0, 1);
        const int reach = below(3) ? 4 : 1 << 28;
        for (size_t i = 0; i < n; i++) {
            ids[i] = (uint32_t)below(CELLS);
            x[i] = round % 2 ? base : base + ldexp(below(reach), ilogb(base) + 1 - bits);
            y[i] = centre + below(4) * DBL_EPSILON;
            if (!below(12)) x[i] = random_term(1, ilogb(base) - 220, 170);
        }
        CHECK_OK(add(n, sizeof(cell)));
        check_and_clear();
    }
}

TEST(compact_sums_divide_by_any_count) {
    for (int round = 0; round < 400; round++) {
        draw(40, 53, -20, 40);
        CHECK_OK(add(40, sizeof(cell)));
        for (size_t i = 0; i < CELLS; i++) models[i].count = random_below(&seed, 2ULL << below(62));
        check_and_clear();
    }
}

TEST(compact_sums_take_the_ends_of_the_range_and_what_lies_beyond) {
    static const double ends[] = {DBL_MAX,      0x1p1023, 0x1p970, 0x1p969,  DBL_MIN,
                                  DBL_TRUE_MIN, 0,        1,       INFINITY, NAN};
    FOR_ISAS(isa) for (int round = 0; round < 300; round++) {
        const size_t n = (size_t)below(round % 2 ? 100 : 20);
        for (int batch = 0; batch < 3; batch++) {
            for (size_t i = 0; i < n; i++) {
                ids[i] = (uint32_t)below(CELLS);
                x[i] = ends[below(below(8) ? 8 : 8 + round % 3)] * (below(3) ? 1 : -1);
                y[i] = ends[below(below(8) ? 8 : 8 + round % 3)];
            }
            CHECK_OK(add(n, round % 7 ? sizeof(cell) : 0));
        }
        check_and_clear();
    }
}

static void model_number(model *m, const void *in, rill_kind kind, size_t i) {
    m->count++;
    if (kind == RILL_F32) {
        const double value = ((const float *)in)[i];
        rill_wide_add_double(&m->sum, value);
        rill_wide_add_product(&m->squares, value, value);
        return;
    }
    const rill_uint128 value = (rill_uint128)rill_integer_at(in, kind, i);
    rill_wide_add_scaled(&m->sum, (rill_int128)value, 0);
    rill_wide_add_scaled(&m->squares, (uint64_t)(value * value), 0);
    rill_wide_add_scaled(&m->squares, (uint64_t)(value * value >> 64), 64);
}

TEST(compact_sums_take_numbers_of_every_kind) {
    static const rill_kind kinds[] = {RILL_I8,  RILL_I16, RILL_I32, RILL_I64, RILL_U8,
                                      RILL_U16, RILL_U32, RILL_U64, RILL_F32};
    static const uint64_t ends[] = {0, UINT64_MAX, INT64_MAX, (uint64_t)INT64_MIN};
    FOR_ISAS(isa) for (size_t k = 0; k < RILL_LENGTH(kinds); k++) {
        for (int shift = 0; shift < 28; shift++) {
            const size_t n = 1 + (size_t)below(100);
            uint64_t in[100];
            for (size_t i = 0; i < n; i++) {
                const uint64_t bits = shift ? random_bits(&seed) : ends[below(4)];
                in[i] = shift % 2 ? bits >> shift / 2 : (uint64_t)((int64_t)bits >> shift / 2);
                ids[i] = (uint32_t)below(CELLS);
            }
            for (size_t i = 0; i < n; i++) model_number(models + ids[i], in, kinds[k], i);
            CHECK_OK(add_numbers(in, kinds[k], n, sizeof(cell)));
            check_and_clear();
        }
    }
}

TEST(compact_sums_load_a_digit_at_any_place) {
    for (int32_t place = 0; place < RILL_WIDE_LIMBS - 2; place++) {
        static const int64_t digits[] = {1, -0x2000, 0x4000, -0xffffffffLL};
        for (size_t i = 0; i < RILL_LENGTH(digits); i++) {
            rill_wide w = {0};
            rill_wide_add_limbs(&w, digits + i, 1, RILL_WIDE_LOWEST + place * RILL_WIDE_DIGIT);
            rill_compact s[RILL_PRODUCT_COMPONENTS] = {{0}};
            CHECK_OK(load(s, 1, &w));
            CHECK_OK(check_sum(s, 1, &w));
            free_parts(s, 1);
        }
    }
}

TEST(compact_sums_take_the_heap_only_as_their_terms_spread) {
    static const int spans[] = {20, 200, 2000};
    for (size_t i = 0; i < RILL_LENGTH(spans); i++) {
        draw(N, 53, -spans[i] / 2, spans[i]);
        x[0] = i == 0 ? INFINITY : x[0];
        CHECK_OK(add(N, sizeof(cell)));
        for (const cell *c = cells; c < cells + CELLS; c++)
            CHECK((size_t)(c->sum.spill ? 1 + !!c->sum.spill->wide : 0) == i);
        check_and_clear();
    }
}

static rill_status add_merge_and_load(int threads) {
    seed = (uint64_t)threads;
    draw(100, 53, -1074, 2098);
    rill_status status = add(100, sizeof(cell));
    if (!status) status = merge(0, 1);
    if (!status) status = check(cells, models);
    clear();
    draw(100, 53, -1074, 2098);
    if (!status) status = add(10, 0);
    if (!status) status = merge(1, 0);
    if (!status) status = check(cells + 1, models + 1);
    clear();
    return status;
}

TEST(compact_sums_survive_each_failed_allocation) {
    fail_each_allocation(add_merge_and_load);
}
