/* Random pipelines that end in columns or under a mask must give what a list model gives. */
#include "pipeline/chain.h"
#include "tests/property/functions.h"
#include "tests/property/kernels.h"
#include "tests/property/model.h"
#include "tests/property/runner.h"
#include "tests/support/scenario.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { WIDTH = 5, MOST_TAIL = 4 };

typedef enum tail_step { USER_FILTER, USER_MAP, KEEP_RANGE, DROP_FILL, TAIL_STEPS } tail_step;
typedef enum ending { ITS_SUM, ITS_MEAN, ITS_MIN, ITS_MAX, ITS_COUNT, EACH, ENDINGS } ending;

typedef struct wide {
    double member[WIDTH];
} wide;

static double member_of(double x, size_t k) {
    return k % 2 ? x * x - (double)k : (double)k - x;
}

RILL_MAPPER(narrow, int64_t, double, x) {
    return (double)(modulo(x, 211) - 100);
}
RILL_PREDICATE_WITH(passing, double, x, arguments, w) {
    return passes(*w, (int64_t)x);
}
RILL_MAPPER_WITH(mirrored, double, double, x, arguments, w) {
    return (double)w->a - x;
}
RILL_MAPPER(spread, double, wide, x) {
    wide w;
    for (size_t k = 0; k < WIDTH; k++) w.member[k] = member_of(x, k);
    return w;
}

/* The case in hand. It is static for fail_each_allocation, whose scenario takes no context. */
static struct {
    uint64_t seed;
    recipe recipe;
    size_t steps;
    tail_step tail[MOST_TAIL];
    arguments with[MOST_TAIL];
    ending ending;
    rill_op ops[WIDTH];
    size_t count;
    double want[WIDTH];
    uint64_t dropped; /* by the last step of the tail, if that drops any */
} now;

static bool model_step(tail_step step, arguments w, int64_t *x) {
    switch (step) {
    case USER_FILTER: return passes(w, *x);
    case KEEP_RANGE: return *x >= -4 * w.a && *x <= 9 * w.b;
    case DROP_FILL: return *x != w.a;
    default: *x = w.a - *x; return true;
    }
}

/* The values are small integers, so each of these divisions is the only rounding. */
static double model_op(rill_op op, const item *x, size_t n, size_t k, bool as_member) {
    double sum = 0, squares = 0, least = INFINITY, greatest = -INFINITY;
    uint64_t lowest = 0, highest = 0;
    for (size_t i = 0; i < n; i++) {
        const double v = as_member ? member_of((double)x[i].value, k) : (double)x[i].value;
        sum += v;
        squares += v * v;
        if (v < least || (v == least && x[i].position < lowest)) lowest = x[i].position;
        if (v > greatest || (v == greatest && x[i].position < highest)) highest = x[i].position;
        least = fmin(least, v);
        greatest = fmax(greatest, v);
    }
    if (!n) return op == RILL_OP_SUM || op == RILL_OP_COUNT ? 0 : NAN;
    const double count = (double)n;
    switch (op) {
    case RILL_OP_SUM: return sum;
    case RILL_OP_MEAN: return sum / count;
    case RILL_OP_VARIANCE: return (count * squares - sum * sum) / (count * count);
    case RILL_OP_MIN: return least;
    case RILL_OP_MAX: return greatest;
    case RILL_OP_ARGMIN: return (double)lowest;
    case RILL_OP_ARGMAX: return (double)highest;
    default: return count;
    }
}

static void draw_tail(uint64_t seed) {
    static const rill_op of_ending[] = {RILL_OP_SUM, RILL_OP_MEAN,  RILL_OP_MIN,
                                        RILL_OP_MAX, RILL_OP_COUNT, RILL_OP_SUM};
    now.steps = random_below(&seed, MOST_TAIL + 1);
    for (size_t i = 0; i < now.steps; i++) {
        now.tail[i] = (tail_step)random_below(&seed, TAIL_STEPS);
        now.with[i] = (arguments){1 + (int64_t)random_below(&seed, 25),
                                  2 + (int64_t)random_below(&seed, 12), 0};
    }
    now.ending = random_below(&seed, 4) ? (ending)random_below(&seed, ENDINGS) : EACH;
    now.ops[0] = of_ending[now.ending];
    for (size_t k = 0; k < WIDTH && now.ending == EACH; k++) {
        now.ops[k] = (rill_op)random_below(&seed, RILL_OP_COUNT + 1);
        /* The model could not hold the squares of the odd members. */
        if (now.ops[k] == RILL_OP_VARIANCE && k % 2) now.ops[k] = RILL_OP_MEAN;
    }
}

static bool take_up(uint64_t seed, int64_t size) {
    now.seed = seed;
    recipe_generate(&now.recipe, seed, 0, size);
    draw_tail(seed);
    const list all = model_elements(&now.recipe);
    now.count = now.dropped = 0;
    for (size_t i = 0; i < all.count; i++) {
        item it = {modulo(all.items[i].value, 211) - 100, all.items[i].position};
        size_t passed = 0;
        while (passed < now.steps && model_step(now.tail[passed], now.with[passed], &it.value))
            passed++;
        now.dropped += passed + 1 == now.steps;
        if (passed == now.steps) all.items[now.count++] = it;
    }
    for (size_t k = 0; k < WIDTH; k++)
        now.want[k] = model_op(now.ops[k], all.items, now.count, k, now.ending == EACH);
    free(all.items);
    return !all.unfit && !all.endless;
}

static void add_tail(rill_stream *s, uint64_t *dropped) {
    for (size_t i = 0; i < now.steps; i++) {
        const arguments *const w = &now.with[i];
        switch (now.tail[i]) {
        case USER_FILTER: rill_filter(s, passing, w); break;
        case KEEP_RANGE: rill_keep_range_i64(s, -4 * w->a, 9 * w->b); break;
        case DROP_FILL: rill_drop_fill_i64(s, w->a); break;
        default: rill_map(s, mirrored, w); break;
        }
    }
    if (now.steps && now.tail[now.steps - 1] != USER_MAP) rill_count_dropped(s, dropped);
}

static rill_status end_stream(rill_stream *s, double got[WIDTH]) {
    switch (now.ending) {
    case ITS_SUM: return rill_sum_f64(s, got);
    case ITS_MEAN: return rill_mean(s, got);
    case ITS_MIN: return rill_min(s, got, sizeof *got);
    case ITS_MAX: return rill_max(s, got, sizeof *got);
    case EACH: return rill_reduce_each(rill_map(s, spread, NULL), now.ops, got, WIDTH);
    default: break;
    }
    uint64_t count = 0;
    const rill_status status = rill_count(s, &count);
    *got = (double)count;
    return status;
}

static rill_status run_case(int threads) {
    const flow *const f = now.recipe.flows;
    double got[WIDTH] = {NAN};
    uint64_t dropped = 0;
    rill_stream s = stream_of_flow(f, OUTERMOST);
    rill_map(on_threads(&s, threads), kernels_for(f->last_type)->to_integer, &f->with);
    add_tail(rill_map(&s, narrow, NULL), &dropped);
    if ((now.seed + (uint64_t)threads) % 2) rill_grain(&s, 32 * (1 + now.seed % 5));
    const rill_status status = end_stream(&s, got);
    if (status == RILL_ERR_NO_MEMORY) return status;
    bool same = !status || (status == RILL_ERR_EMPTY && !now.count && now.ending != EACH);
    for (size_t k = 0; k < (now.ending == EACH ? WIDTH : 1); k++)
        same &= got[k] == now.want[k] || (isnan(got[k]) && isnan(now.want[k]));
    CHECK_THAT(same && dropped == now.dropped, "seed %" PRIu64 ", %d threads, ending %d: %s",
               now.seed, threads, now.ending, status ? rill_last_error() : "the model differs");
    return RILL_OK;
}

TEST(columns_and_masks_agree_with_the_model) {
    int long_enough[ENDINGS] = {0};
    for (uint64_t seed = 0; seed < 700; seed++) {
        if (!take_up(seed, seed % 4 ? 400 : 4000)) continue;
        long_enough[now.ending] += now.count > 64;
        FOR_THREADS(t) {
            rill_batch_cap = t == 3 ? 3 : t == 1 ? RILL_MASK_GROUP_ : 0;
            CHECK_OK(run_case(t));
        }
    }
    for (int e = 0; e < ENDINGS; e++) CHECK_THAT(long_enough[e] > 5, "few cases end with %d", e);
}

TEST(any_allocation_for_columns_or_masks_may_fail) {
    for (uint64_t seed = 5000; seed < 5016; seed++)
        if (take_up(seed, 40)) fail_each_allocation(run_case);
}
