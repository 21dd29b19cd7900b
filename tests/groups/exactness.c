/* A group's compact state must give the bits that the same elements give as a stream. */
#include "base/arith.h"
#include "tests/support/scenario.h"

#include <math.h>
#include <string.h>

enum { N = 3000, GROUPS = 7 };

static uint64_t data[N];
static rill_type type;

static bool is_key(const void *ctx, const void *element) {
    return *(const uint8_t *)element % GROUPS == *(const uint8_t *)ctx;
}

static rill_status make_keys(const void *ctx, const void *in, size_t n, void *out) {
    (void)ctx;
    for (size_t i = 0; i < n; i++)
        ((uint8_t *)out)[i] = ((const uint8_t *)in)[i * type.size] % GROUPS;
    return RILL_OK;
}

static rill_status keep_key(const void *ctx, const void *in, size_t n, uint8_t *mask) {
    for (size_t i = 0; i < n; i++) mask[i] = is_key(ctx, (const char *)in + i * type.size);
    return RILL_OK;
}

static bool same_summary(const rill_summary *a, const rill_summary *b) {
    const double left[] = {a->sum, a->mean, a->variance, a->sample_variance, a->min, a->max};
    const double right[] = {b->sum, b->mean, b->variance, b->sample_variance, b->min, b->max};
    return !memcmp(left, right, sizeof left) && a->count == b->count && a->argmin == b->argmin &&
           a->argmax == b->argmax &&
           !memcmp(&a->integer_sum, &b->integer_sum, sizeof a->integer_sum);
}

static rill_status group(rill_collector *down, int threads, rill_groups *g) {
    const rill_key key = {.struct_size = sizeof key,
                          .input = type,
                          .output = RILL_TYPE(uint8_t),
                          .batch = {make_keys}};
    rill_stream s = rill_of(data, N, type);
    return rill_collect(rill_grain(on_threads(&s, threads), 211),
                        rill_grouping_by(&key, NULL, down), g, sizeof *g);
}

static void compare(rill_collector *(*make)(void), int threads) {
    const rill_predicate keep = {.struct_size = sizeof keep, .input = type, .batch = {keep_key}};
    rill_groups g;
    if (!CHECK_OK(group(make(), threads, &g))) return;
    for (size_t i = 0; i < g.count; i++) {
        const uint8_t *const key = (const uint8_t *)g.keys + i;
        const void *const got = rill_groups_find(&g, key);
        rill_stream s = rill_of(data, N, type);
        rill_summary want;
        if (!CHECK_OK(rill_collect(rill_filter(&s, &keep, key), make(), &want, g.value_type.size)))
            break;
        CHECK(make == rill_summarizing ? same_summary(got, &want)
                                       : !memcmp(got, &want, g.value_type.size));
    }
    rill_groups_free(&g);
}

static void compare_all(int threads) {
    rill_collector *(*const makers[])(void) = {rill_summing, rill_averaging, rill_summarizing,
                                               rill_minimizing, rill_maximizing};
    for (size_t i = 0; i < RILL_LENGTH(makers); i++) compare(makers[i], threads);
}

/* Finite doubles with biased exponents from `least` on. The second half cancels most of the first,
 * so that the lowest bits of a total matter. */
static void draw(uint64_t seed, uint64_t least, uint64_t spread) {
    type = RILL_TYPE(double);
    for (size_t i = 0; i < N; i++) {
        const uint64_t exponent = rill_least(least + random_below(&seed, spread), 2046);
        data[i] = (random_bits(&seed) & 0x800fffffffffffff) | exponent << 52;
        if (i >= N / 2 && (data[i - N / 2] >> 52 & 0x7ff) > least + spread / 8)
            data[i] = data[i - N / 2] ^ (uint64_t)1 << 63;
    }
}

TEST(grouped_doubles_are_exact_at_every_scale) {
    static const uint64_t leasts[] = {0, 30, 480, 1000, 1500, 1990, 2046};
    static const uint64_t spreads[] = {1, 20, 60, 75, 200, 2047};
    for (size_t i = 0; i < RILL_LENGTH(leasts); i++)
        for (size_t j = 0; j < RILL_LENGTH(spreads); j++) {
            draw(i * 8 + j, leasts[i], spreads[j]);
            FOR_THREADS(t) compare_all(t);
        }
}

TEST(a_window_may_overflow) {
    type = RILL_TYPE(double);
    const double tiny = 0x1p-70;
    const double large = 0x1.fffffffffffp+52;
    for (size_t i = 0; i < N; i++) memcpy(&data[i], i ? &large : &tiny, sizeof *data);
    FOR_THREADS(t) compare_all(t);
}

TEST(grouped_special_values_behave) {
    const double special[] = {0.0, -0.0, INFINITY, -INFINITY, NAN};
    for (size_t i = 0; i < RILL_LENGTH(special); i++) {
        draw(i, 1000, 30);
        memcpy(data + 100 * i, special, (i + 1) * sizeof *special);
        FOR_THREADS(t) compare_all(t);
    }
}

TEST(every_kind_can_be_grouped) {
    uint64_t seed = 1;
    for (size_t i = 0; i < N; i++) data[i] = random_bits(&seed);
    for (int kind = RILL_I8; kind <= RILL_F64; kind++) {
        type = rill_numeric_type((rill_kind)kind);
        for (size_t i = 0; kind == RILL_F32 && i < N; i++) data[i] &= ~(uint64_t)0x0080000000800000;
        FOR_THREADS(t) {
            compare_all(t);
            if (kind < RILL_F32) compare(rill_summing_i128, t);
        }
    }
}

static rill_status spilling(int threads) {
    rill_groups g;
    const rill_status status = group(rill_summarizing(), threads, &g);
    if (status) return status;
    CHECK_INT(g.count, GROUPS);
    rill_groups_free(&g);
    return RILL_OK;
}

TEST(spilling_may_fail) {
    draw(1, 0, 2047);
    fail_each_allocation(spilling);
}
