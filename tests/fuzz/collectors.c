#include "tests/fuzz/collectors.h"

#include <math.h>
#include <string.h>

RILL_MAPPER(to_f64, rill_pair, double, p) {
    return p.y;
}
RILL_MAPPER(to_f32, rill_pair, float, p) {
    return (float)p.x;
}
RILL_MAPPER(to_u8, rill_pair, uint8_t, p) {
    return (uint8_t)((unsigned)fabs(p.x) % 5);
}
RILL_MAPPER(to_i64, rill_pair, int64_t, p) {
    return (int64_t)p.x * 1000003;
}
RILL_MAPPER(to_u64, rill_pair, uint64_t, p) {
    return (uint64_t)fabs(p.x) << 50;
}
RILL_MAPPER(to_deposit, rill_pair, rill_deposit, p) {
    return (rill_deposit){(unsigned)fabs(p.x) % 3, p.y};
}
RILL_MAPPER(to_weighted_deposit, rill_pair, rill_weighted_deposit, p) {
    return (rill_weighted_deposit){(unsigned)fabs(p.x) % 3, p.y, p.x};
}
RILL_MAPPER(halved, double, double, x) {
    return x / 2;
}
RILL_KEY(by_y, rill_pair, double, p) {
    return p.y;
}
RILL_KEY(by_band, rill_pair, int32_t, p) {
    return (int32_t)p.x / 8;
}
RILL_KEY(by_word, rill_pair, const char *, p) {
    return p.x < 0 ? "" : "high";
}
RILL_PREDICATE(upper, rill_pair, p) {
    return p.y > 0;
}
RILL_REDUCER(greater, double, a, b) {
    return a < b ? b : a;
}

static rill_status count_batch(const void *ctx, void *state, const rill_batch *batch,
                               void *running) {
    (void)ctx, (void)running;
    *(uint64_t *)state += batch->count;
    return RILL_OK;
}

static rill_status add_counts(const void *ctx, void *left, void *right) {
    (void)ctx;
    *(uint64_t *)left += *(uint64_t *)right;
    return RILL_OK;
}

static size_t count_size(const void *ctx, const void *state) {
    (void)ctx, (void)state;
    return sizeof(uint64_t);
}

static rill_status save_count(const void *ctx, const void *state, void *bytes) {
    memcpy(bytes, state, count_size(ctx, state));
    return RILL_OK;
}

static rill_status load_count(const void *ctx, void *state, const void *bytes, size_t size) {
    if (size != count_size(ctx, state)) return rill_fail(RILL_ERR_FORMAT, "is no count");
    memcpy(state, bytes, size);
    return RILL_OK;
}

static rill_collector *own_counting(void) {
    const rill_accumulator accumulator = {sizeof accumulator, .input = RILL_TYPE(rill_pair),
                                          .output = RILL_TYPE(uint64_t), .batch = {count_batch}};
    const rill_combiner combiner = {sizeof combiner, .input = RILL_TYPE(uint64_t),
                                    .batch = {add_counts}};
    const rill_collector_def def = {sizeof def,
                                    .accumulator = &accumulator,
                                    .combiner = &combiner,
                                    .saved_size = count_size,
                                    .save = save_count,
                                    .load = load_count};
    return rill_collector_of(&def, NULL);
}

static rill_collector *of_numbers(unsigned which) {
    switch (which) {
    case 0: return rill_summing();
    case 1: return rill_summing_i64();
    case 2: return rill_summing_i128();
    case 3: return rill_averaging();
    case 4: return rill_minimizing();
    case 5: return rill_summarizing();
    case 6: return rill_binning(rill_uniform_bins(3, -9, 9));
    case 7: return rill_locating_max(NULL, NULL);
    case 8: return rill_ranking_bottom(3, NULL, NULL);
    case 9: return rill_to_set();
    default: return rill_to_list();
    }
}

static rill_collector *of_pairs(unsigned which) {
    static const double edges[] = {-INFINITY, 0, 0, 4};
    switch (which) {
    case 0: return rill_counting();
    case 1: return rill_summing_products();
    case 2: return rill_weighted_averaging();
    case 3: return rill_summarizing_pairs();
    case 4: return rill_summing_each(2);
    case 5: return rill_weighted_binning(rill_explicit_bins(3, edges));
    case 6: return rill_locating_min(by_y, NULL);
    case 7: return rill_ranking_top(4, by_band, NULL);
    case 8: return rill_to_set();
    case 9: return rill_to_map(by_band, to_f64, greater, NULL);
    case 10: return rill_to_map(by_y, NULL, NULL, NULL);
    case 18: return rill_reducing_each((rill_op[]){RILL_OP_ARGMIN, RILL_OP_VARIANCE}, 2);
    case 19: return rill_reducing_each((rill_op[]){RILL_OP_MEAN, RILL_OP_MAX}, 2);
    case 11: return own_counting();
    case 12: return rill_filtering(upper, NULL, rill_to_list());
    case 13: return rill_mapping(to_u8, NULL, rill_counting_keys(5));
    case 14: return rill_mapping(to_u64, NULL, rill_summing_u64());
    case 15: return rill_mapping(to_f64, NULL, rill_maximizing());
    case 16: return rill_mapping(to_f64, NULL, rill_reducing(greater, NULL, NULL));
    case 17: return rill_mapping(to_f64, NULL, rill_reducing(greater, NULL, &edges[1]));
    default: return rill_collecting_and_then(rill_summing_products(), halved, NULL);
    }
}

static rill_collector *along_axis(const rill_mapper *f, rill_op op) {
    return rill_mapping(f, NULL, rill_reducing_axes(op, (size_t[]){2, 3}, 2, 1));
}

static rill_collector *of_arrays(unsigned which) {
    static const int32_t offsets[] = {0, 1, 1, 6};
    const rill_op op = (rill_op)which;
    switch (which) {
    case RILL_OP_MEAN:
    case RILL_OP_ARGMAX: return rill_mapping(to_deposit, NULL, rill_reducing_cells(op, 3));
    case RILL_OP_DOT: return rill_reducing_segments_i32(op, offsets, 3);
    case RILL_OP_WEIGHTED_MEAN:
        return rill_mapping(to_weighted_deposit, NULL, rill_reducing_cells(op, 3));
    case 10: return along_axis(to_f32, RILL_OP_VARIANCE);
    case 11: return along_axis(to_i64, RILL_OP_VARIANCE);
    case 12: return along_axis(to_u8, RILL_OP_MIN);
    case 13: return along_axis(to_u64, RILL_OP_MEAN);
    default: return along_axis(to_f64, op);
    }
}

static rill_collector *alone(unsigned which) {
    const rill_mapper *const numbers[NUMBER_TYPES] = {to_f64, to_f32, to_u8, to_i64, to_u64};
    if (which >= COLLECTORS - ARRAYS) return of_arrays(which - (COLLECTORS - ARRAYS));
    if (which >= OF_NUMBERS * NUMBER_TYPES) return of_pairs(which - OF_NUMBERS * NUMBER_TYPES);
    return rill_mapping(numbers[which / OF_NUMBERS], NULL, of_numbers(which % OF_NUMBERS));
}

rill_collector *savable_collector(unsigned which, unsigned setting) {
    rill_collector *const c = alone(which);
    switch (setting) {
    case GROUPED: return rill_grouping_by(by_band, NULL, c);
    case BY_TEXT: return rill_grouping_by_text(by_word, NULL, c);
    case CONCURRENT: return rill_grouping_by_concurrent(by_band, NULL, c);
    case PARTITIONED: return rill_partitioning_by(upper, NULL, c);
    case NESTED: return rill_grouping_by_text(by_word, NULL, rill_grouping_by(by_y, NULL, c));
    case TEED: return rill_teeing((rill_collector *[]){rill_to_list(), c}, 2);
    default: return c;
    }
}
