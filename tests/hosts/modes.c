/* Every kind of callback leaves the floating-point mode changed. Each must find the default, sums
 * must be exact, and the caller's mode must last. */
#include "base/arith.h"
#include "tests/hosts/meddle.h"
#include "tests/io/fixture.h"

#include <fenv.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

/* Distinct subnormals, whose sum flushing would lose. Tests handle them by their bits. */
enum { COUNT = 6000, TOTAL = COUNT * (COUNT + 1) / 2 };
static double values[COUNT];

static double of_bits(uint64_t bits) {
    double x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

static uint64_t bits_of(double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

#define LIST(...) __VA_ARGS__

/* Defines name(), which gives a descriptor that meddles after each batch of the kernel name_body.
 */
#define MEDDLING(Descriptor, name, parameters, arguments)                      \
    static rill_status name##_batch(const void *ctx, LIST parameters) {        \
        const rill_status status = name##_body->batch[0](ctx, LIST arguments); \
        meddle();                                                              \
        return status;                                                         \
    }                                                                          \
    static const Descriptor *name(void) {                                      \
        static Descriptor d;                                                   \
        d = *name##_body;                                                      \
        for (size_t i = 0; i < RILL_ISA_COUNT; i++) d.batch[i] = name##_batch; \
        return &d;                                                             \
    }

/* NOLINTBEGIN(bugprone-macro-parentheses) */
RILL_MAPPER(same_body, double, double, x) {
    return x;
}
MEDDLING(rill_mapper, same, (const void *in, size_t n, void *out), (in, n, out))

RILL_KEY(itself_body, double, double, x) {
    return x;
}
MEDDLING(rill_key, itself, (const void *in, size_t n, void *out), (in, n, out))

RILL_KEY(zero_body, double, int32_t, x) {
    return !bits_of(x);
}
MEDDLING(rill_key, zero, (const void *in, size_t n, void *out), (in, n, out))

RILL_PREDICATE(wanted_body, double, x) {
    return bits_of(x) <= COUNT;
}
MEDDLING(rill_predicate, wanted, (const void *in, size_t n, uint8_t *mask), (in, n, mask))

RILL_INDEXED(value_body, double, i) {
    return values[i];
}
MEDDLING(rill_indexed, value, (size_t first, size_t n, void *out), (first, n, out))

RILL_CELL(cell_body, double, 1, i, at) {
    (void)at;
    return values[i];
}
MEDDLING(rill_cell, cell, (const rill_patch *patches, size_t n, void *out), (patches, n, out))

RILL_STEP(next_body, double, x) {
    return of_bits(bits_of(x) + 1);
}
MEDDLING(rill_step, next, (void *current, size_t n, void *out), (current, n, out))

RILL_SUPPLIER(least_body, double) {
    return values[0];
}
MEDDLING(rill_supplier, least, (size_t n, void *out), (n, out))

RILL_CONSUMER(ignore_body, double, x) {
    (void)x;
}
MEDDLING(rill_consumer, ignore, (const void *in, size_t n), (in, n))

RILL_REDUCER(plus_body, double, a, b) {
    return a + b;
}
MEDDLING(rill_reducer, plus, (void *total, const void *in, size_t n, void *out),
         (total, in, n, out))

RILL_ACCUMULATOR(add_body, double, sum, double, x) {
    *sum += x;
}
MEDDLING(rill_accumulator, add, (void *state, const rill_batch *batch, void *out),
         (state, batch, out))

RILL_COMBINER(join_body, double, left, right) {
    *left += *right;
}
MEDDLING(rill_combiner, join, (void *left, void *right), (left, right))

RILL_COMPARATOR(order_body, double, a, b) {
    return (a > b) - (a < b);
}
MEDDLING(rill_comparator, order, (const rill_comparison *work), (work))

RILL_MULTI_MAPPER(once_body, double, double, x) {
    RILL_EMIT(x);
}
MEDDLING(rill_multi_mapper, once, (const void *in, size_t n, rill_downstream *to), (in, n, to))

RILL_INTEGRATOR(keep_body, double, sum, double, double, x) {
    *sum += x;
    return true;
}
MEDDLING(rill_integrator, keep,
         (void *state, const void *in, size_t n, rill_downstream *to, bool *stop),
         (state, in, n, to, stop))

RILL_FINISHER(give_body, double, sum, double) {
    RILL_EMIT(*sum);
}
MEDDLING(rill_finisher, give, (void *state, rill_downstream *to), (state, to))
/* NOLINTEND(bugprone-macro-parentheses) */

/* It emits so much that later stages run before it returns. */
RILL_MULTI_MAPPER(flood, double, double, x) {
    spoil_mode();
    RILL_EMIT(x);
    for (int i = 0; i < 4; i++) RILL_EMIT(0);
}

RILL_STEP(spoiling_next, double, x) {
    spoil_mode();
    return of_bits(bits_of(x) + 1);
}

static void closing(void *ctx) {
    (void)ctx;
    meddle();
}

RILL_FLAT_MAPPER(alone_body, double, double, x) {
    rill_stream s = rill_of_f64(&values[bits_of(x) - 1], 1);
    return *rill_on_close(&s, closing, NULL);
}
MEDDLING(rill_flat_mapper, alone, (const void *element, rill_stream *out), (element, out))

static rill_status set_up(const void *ctx, void *state) {
    (void)ctx, (void)state;
    meddle();
    return RILL_OK;
}

static void tear_down(const void *ctx, void *state) {
    (void)set_up(ctx, state);
}

static rill_status copy(void *to, const void *from) {
    meddle();
    memcpy(to, from, sizeof(double));
    return RILL_OK;
}

static rill_status finish(const void *ctx, void *state, void *result) {
    (void)ctx;
    return copy(result, state);
}

static size_t saved_size(const void *ctx, const void *state) {
    (void)ctx, (void)state;
    meddle();
    return sizeof(double);
}

static rill_status save(const void *ctx, const void *state, void *bytes) {
    (void)ctx;
    return copy(bytes, state);
}

static rill_status load(const void *ctx, void *state, const void *bytes, size_t size) {
    (void)ctx, (void)size;
    return copy(state, bytes);
}

static rill_collector *own_collector(void) {
    const rill_collector_def def = {.struct_size = sizeof def,
                                    .accumulator = add(),
                                    .combiner = join(),
                                    .supply = set_up,
                                    .finish = finish,
                                    .result = RILL_TYPE(double),
                                    .destroy = tear_down,
                                    .release = tear_down,
                                    .saved_size = saved_size,
                                    .save = save,
                                    .load = load};
    return rill_collector_of(&def, NULL);
}

static rill_gatherer *own_gatherer(bool combines) {
    const rill_gatherer_def def = {.struct_size = sizeof def,
                                   .initialize = set_up,
                                   .integrator = keep(),
                                   .combiner = combines ? join() : NULL,
                                   .finisher = give(),
                                   .destroy = tear_down};
    return rill_gatherer_of(&def, NULL);
}

static rill_status open_reader(void *ctx, bool any_order, void **state) {
    (void)any_order;
    return set_up(ctx, (void *)state);
}

/* NOLINTNEXTLINE(readability-non-const-parameter) */
static rill_status read_values(void *ctx, void *state, uint64_t first, size_t *count, void *out,
                               uint64_t *positions) {
    (void)positions;
    memcpy(out, values + first, *count * sizeof *values);
    return set_up(ctx, state);
}

static void close_reader(void *ctx, void *state) {
    tear_down(ctx, state);
}

static rill_status pull(void *piece, void *out, size_t capacity, size_t *count) {
    rill_leaf *const left = piece;
    *count = rill_least(capacity, left->end - left->begin);
    left->begin += *count;
    return read_values(NULL, NULL, left->begin - *count, count, out, NULL);
}

static rill_leaf pieces[2];

static rill_status split(void *piece, void **prefix) {
    if (piece == pieces && !pieces[0].begin) {
        pieces[1] = (rill_leaf){0, pieces[0].begin = COUNT / 2};
        *prefix = &pieces[1];
    }
    return set_up(NULL, NULL);
}

static uint64_t size_of(const void *piece) {
    meddle();
    return ((const rill_leaf *)piece)->end - ((const rill_leaf *)piece)->begin;
}

static int32_t domain_of(const void *piece) {
    (void)piece;
    meddle();
    return RILL_NO_DOMAIN;
}

static rill_status visit(void *ctx, size_t file, rill_catalog *catalog,
                         const rill_dataset *dataset) {
    (void)file, (void)dataset;
    return set_up(ctx, catalog);
}

static void progress(void *ctx, uint64_t done, uint64_t total) {
    (void)done, (void)total;
    closing(ctx);
}

/* Each makes a stream whose sum is that of the values. */
enum { SOURCES = 9, STAGES = 15, TERMINALS = 12 };

static rill_stream source(int which) {
    static const rill_reader_def reader = {.struct_size = sizeof reader,
                                           .type = RILL_TYPE_INIT(double),
                                           .count = COUNT,
                                           .open = open_reader,
                                           .read = read_values,
                                           .close = close_reader,
                                           .destroy = closing};
    static const rill_spliterator_def spliterator = {.struct_size = sizeof spliterator,
                                                     .type = RILL_TYPE_INIT(double),
                                                     .characteristics = RILL_SPLIT_SIZED,
                                                     .try_advance = pull,
                                                     .try_split = split,
                                                     .estimate_size = size_of,
                                                     .domain = domain_of,
                                                     .destroy = closing};
    static const rill_dataset_options raw = {
        .struct_size = sizeof raw, .dtype = "f64", .visit = visit};
    static const rill_box box = {sizeof box, 1, {COUNT}, {0}, {COUNT}};
    rill_stream s;
    rill_stream rest;
    pieces[0] = (rill_leaf){0, COUNT};
    switch (which) {
    case 0: return rill_tabulate(COUNT, value(), NULL);
    case 1: return rill_tabulate_box(&box, cell(), NULL);
    case 2: s = rill_iterate(values, next(), NULL); return *rill_limit(&s, COUNT);
    case 3:
        s = rill_iterate_while(values, wanted_body, spoiling_next, NULL);
        return *rill_peek(&s, ignore(), NULL);
    case 4:
        s = rill_generate(least(), NULL);
        rest = rill_of_f64(values + 1, COUNT - 1);
        return rill_concat(rill_limit(&s, 1), &rest);
    case 5: return rill_of_pull(RILL_TYPE(double), pull, pieces);
    case 6: return rill_of_reader(&reader, NULL);
    case 7: return rill_of_spliterator(&spliterator, pieces);
    default:
        return rill_of_datasets(&(const char *){write_raw("modes", values, sizeof values)}, 1,
                                &raw);
    }
}

static rill_stream *stage(int which, rill_stream *s) {
    switch (which) {
    case 0: return rill_map(s, same(), NULL);
    case 1: return rill_filter(s, wanted(), NULL);
    case 2: return rill_take_while(s, wanted(), NULL);
    case 3: return rill_map_multi(s, once(), NULL);
    case 4: return rill_peek(rill_map_multi(s, flood, NULL), ignore(), NULL);
    case 5: return rill_flat_map(s, alone(), NULL);
    case 6: return rill_take_while(rill_sorted_by(s, order(), NULL), wanted_body, NULL);
    case 7: return rill_take_while(rill_sorted_by_key(s, itself(), NULL), wanted_body, NULL);
    case 8: return rill_distinct_by_key(s, itself(), NULL);
    case 9: return rill_skip(rill_prefix_scan(s, plus(), NULL, NULL), COUNT - 1);
    case 10: return rill_gather(s, own_gatherer(false));
    case 11: return rill_gather(s, own_gatherer(true));
    case 12: return rill_gather(s, rill_fold(add(), NULL, NULL));
    case 13: return rill_gather(s, rill_map_concurrent(2, same(), NULL));
    default: return rill_on_close(rill_on_progress(s, progress, NULL), closing, NULL);
    }
}

/* The collector runs ahead of a sum, which would suffer from what it left. */
static rill_status beside_a_sum(rill_stream *s, rill_collector *c, double *sum) {
    double both[2] = {0};
    const rill_status status =
        rill_collect(s, rill_teeing((rill_collector *[]){c, rill_summing()}, 2), both, sizeof both);
    *sum = both[1];
    return status;
}

static rill_status grouped(rill_stream *s, double *sum) {
    rill_groups groups;
    const rill_status status =
        rill_collect(s, rill_grouping_by(zero(), NULL, own_collector()), &groups, sizeof groups);
    if (status) return status;
    *sum = *(const double *)groups.values;
    rill_groups_free(&groups);
    return RILL_OK;
}

static rill_status through_bytes(rill_stream *s, rill_collector *c, double *sum) {
    rill_partial *partial = NULL;
    rill_array bytes = {0};
    rill_status status = rill_collect_partial(s, c, &partial);
    if (!status) status = rill_partial_encode(partial, &bytes);
    if (!status) status = rill_partial_replace(partial, bytes.data, bytes.count);
    rill_array_free(&bytes);
    const rill_status last = rill_partial_finish(partial, sum, sizeof *sum);
    return status ? status : last;
}

static rill_status pulled(rill_stream *s, double *sum) {
    rill_spliterator *sp = NULL;
    rill_total total = {0};
    rill_batch batch;
    rill_status status = rill_to_spliterator(rill_map(s, same(), NULL), &sp);
    if (!status) status = rill_spliterator_try_advance(sp, &batch);
    if (!status) status = rill_spliterator_for_each_remaining(sp, ignore(), NULL);
    rill_spliterator_free(sp);
    rill_total_add_array(&total, values, COUNT);
    *sum = rill_total_round(&total);
    return status;
}

static rill_status terminal(int which, rill_stream *s, double *sum) {
    bool all = false;
    switch (which) {
    case 0: return rill_reduce(s, plus(), NULL, NULL, sum, sizeof *sum);
    case 1: return beside_a_sum(s, rill_mapping(same(), NULL, rill_summing()), sum);
    case 2: return beside_a_sum(s, rill_filtering(wanted(), NULL, rill_summing()), sum);
    case 3: return beside_a_sum(s, rill_flat_mapping(once(), NULL, rill_summing()), sum);
    case 4: return beside_a_sum(s, rill_collecting_and_then(own_collector(), same(), NULL), sum);
    case 5: return beside_a_sum(s, rill_max_by(order(), NULL), sum);
    case 6: return grouped(s, sum);
    case 7: return through_bytes(s, own_collector(), sum);
    case 8: return through_bytes(s, rill_reducing(plus(), NULL, NULL), sum);
    case 9: return pulled(s, sum);
    case 10: *sum = of_bits(TOTAL); return rill_for_each(s, ignore(), NULL);
    default: *sum = of_bits(TOTAL); return rill_all_match(s, wanted(), NULL, &all);
    }
}

static void fill(void) {
    for (size_t i = 0; i < COUNT; i++) values[i] = of_bits(i + 1);
}

static rill_status run_case(int which, int threads, double *sum) {
    rill_stream s = which < SOURCES ? source(which) : rill_of_f64(values, COUNT);
    on_threads(&s, threads);
    if (threads) rill_grain(&s, 1500);
    which -= SOURCES;
    if (which >= STAGES) return terminal(which - STAGES, &s, sum);
    return rill_sum_f64(which < 0 ? &s : stage(which, &s), sum);
}

TEST(every_callback_may_change_the_mode) {
    fill();
    for (int which = 0; which < SOURCES + STAGES + TERMINALS; which++)
        for (int way = 0; way < 4; way++) {
            double sum = 0;
            if (way % 2) (void)fesetround(FE_DOWNWARD);
            const uint64_t before = present_mode();
            const rill_status status = run_case(which, way / 2 * 3, &sum);
            const bool lasted = present_mode() == before;
            (void)fesetenv(FE_DFL_ENV);
            const int faults = meddling_faults();
            CHECK_THAT(!status && bits_of(sum) == TOTAL && lasted && !faults,
                       "case %d, way %d: %s, sum %a, the caller's mode %s, %d faults", which, way,
                       status ? rill_last_error() : "ok", sum, lasted ? "lasted" : "changed",
                       faults);
        }
}

TEST(each_thread_of_the_callers_team_keeps_its_mode) {
    const rill_mapper *const meddler = same();
    int wrong = 0;
    fill();
#pragma omp parallel num_threads(3) reduction(+ : wrong)
    {
        if (omp_get_thread_num() == 1) (void)fesetround(FE_TOWARDZERO);
        const uint64_t before = present_mode();
        for (int sorts = 0; sorts < 2; sorts++) {
            double sum = 0;
            rill_stream s = rill_of_f64(values, COUNT);
            rill_map(rill_grain(rill_team(&s), 100), meddler, NULL);
            wrong += rill_sum_f64(sorts ? rill_distinct(&s) : &s, &sum) || bits_of(sum) != TOTAL;
        }
        wrong += present_mode() != before;
        (void)fesetenv(FE_DFL_ENV);
    }
    CHECK_INT(wrong, 0);
    CHECK_INT(meddling_faults(), 0);
}

TEST(calls_outside_terminals_ignore_the_mode) {
    rill_total total = {0};
    int64_t count = 0;
    rill_run_statistics run;
    fill();
    rill_stream range = rill_range(0, 3);
    CHECK_OK(rill_sum_i64(&range, &count));
#pragma omp parallel num_threads(3) reduction(rill_sum : total)
    {
        spoil_mode();
        rill_total own = {0};
#pragma omp for
        for (size_t i = 0; i < COUNT; i++) {
            rill_total_add(&total, values[i]);
            rill_total_add_product(&own, values[i], 2);
        }
        rill_total_merge(&total, &own);
        (void)fesetenv(FE_DFL_ENV);
    }
    spoil_mode();
    rill_total_add_products(&total, values, values, COUNT);
    const double sum = rill_total_round(&total);
    const rill_status status = rill_last_run(&run);
    rill_stream s = rill_of_f64(values, COUNT);
    const rill_status refusal = rill_quantiles(&s, &(double){-0x1p-1074}, 1, &(double){0});
    (void)fesetenv(FE_DFL_ENV);
    CHECK_BITS(sum, of_bits((uint64_t)3 * TOTAL));
    CHECK_OK(status);
    CHECK_FAILS(refusal, RILL_ERR_ARGUMENT, "not from 0 to 1");
}
