/* Records that rill makes are read as doubles only if their members are. */
#include "tests/support/harness.h"

#include <stdio.h>

enum { N = 3, READERS = 17, STEPS = 19 };

typedef struct two_words {
    uint64_t first, second;
} two_words;

/* clang-format off */
RILL_PREDICATE(always, two_words, w) { return (void)w, true; }
RILL_PREDICATE(never, two_words, w) { return (void)w, false; }
RILL_KEY(first_word, two_words, uint64_t, w) { return w.first; }
RILL_CONSUMER(look, two_words, w) { (void)w; }
RILL_REDUCER(later, two_words, a, b) { return (void)a, b; }
RILL_MAPPER(to_pair, two_words, rill_pair, w) { return (rill_pair){(double)w.first, (double)w.second}; }
RILL_MULTI_MAPPER(emit_pair, two_words, rill_pair, w) { RILL_EMIT(((rill_pair){(double)w.first, (double)w.second})); }
RILL_MAPPER(same, double, double, x) { return x; }
/* clang-format on */

/* first, first + 1 and first + 2. */
static rill_stream three(rill_kind kind, int64_t first) {
    rill_stream s = rill_range(first, first + N);
    return *rill_convert(&s, kind);
}

static rill_stream zipped(rill_stream a, rill_stream b) {
    return rill_zip(&a, &b);
}

static rill_stream joined(rill_stream a, rill_stream b) {
    return rill_concat(&a, &b);
}

static rill_stream pairs(rill_kind x, rill_kind y) {
    return zipped(three(x, 1), three(y, 4));
}

static rill_stream enumerated(rill_stream s) {
    return *rill_enumerate(&s);
}

static rill_stream windows(rill_kind kind, size_t length) {
    rill_stream s = three(kind, 1);
    return *rill_gather(&s, rill_window_sliding(length));
}

static rill_status dot(rill_stream s, double *out) {
    return rill_dot(&s, out);
}

static rill_status sum_each(rill_stream s, double *out, size_t n) {
    return rill_sum_each(&s, out, n);
}

static rill_status cells(rill_stream s, rill_op op, double *out) {
    return rill_reduce_cells(&s, op, out, N + 1);
}

static rill_status last_group(rill_stream *s, rill_collector *c, double *out) {
    rill_groups groups;
    const rill_status status = rill_collect(s, c, &groups, sizeof groups);
    if (status) return status;
    *out = ((const double *)groups.values)[groups.count - 1];
    rill_groups_free(&groups);
    return RILL_OK;
}

static rill_status weigh_bins(rill_stream *s, double *out) {
    rill_histogram h;
    const rill_status status = rill_to_weighted_histogram(s, rill_uniform_bins(N, 1, 4), &h);
    if (status) return status;
    *out = h.weights[1];
    rill_histogram_free(&h);
    return RILL_OK;
}

static rill_status dot_in_parts(rill_stream *s, double *out) {
    rill_partial *partial;
    const rill_status status = rill_collect_partial(s, rill_summing_products(), &partial);
    return status ? status : rill_partial_finish(partial, out, sizeof *out);
}

static rill_status read_pairs(int reader, rill_stream *s, double out[2]) {
    static const size_t shape[] = {N};
    static const int32_t offsets[] = {0, N};
    rill_pair_summary summary = {0};
    rill_total total = {0};
    rill_status status;
    switch (reader) {
    case 0: return rill_dot(s, out);
    case 1: return rill_weighted_mean(s, out);
    case 2:
        status = rill_summarize_pairs(s, &summary);
        *out = summary.mean_y;
        return status;
    case 3: return weigh_bins(s, out);
    case 4: return rill_sum_each(s, out, 2);
    case 5: return rill_reduce_each(s, (rill_op[]){RILL_OP_MAX, RILL_OP_MEAN}, out, 2);
    case 6:
        status = rill_total_add_stream(&total, s);
        *out = rill_total_round(&total);
        return status;
    case 7: return rill_reduce_axes(s, RILL_OP_DOT, shape, 1, 1, out, 1);
    case 8: return rill_reduce_segments_i32(s, RILL_OP_WEIGHTED_MEAN, offsets, out, 1);
    case 9: return rill_collect(s, rill_reducing_axes(RILL_OP_DOT, shape, 1, 1), out, sizeof *out);
    case 10:
        return rill_collect(
            s,
            rill_teeing((rill_collector *[]){rill_summing_products(), rill_weighted_averaging()},
                        2),
            out, 2 * sizeof *out);
    case 11:
        return rill_collect(s, rill_filtering(always, NULL, rill_summing_products()), out,
                            sizeof *out);
    case 12:
        return rill_collect(s, rill_collecting_and_then(rill_summing_products(), same, NULL), out,
                            sizeof *out);
    case 13: return last_group(s, rill_grouping_by(first_word, NULL, rill_summing_products()), out);
    case 14: return last_group(s, rill_partitioning_by(always, NULL, rill_summing_products()), out);
    case 15:
        return last_group(s,
                          rill_partitioning_by(
                              always, NULL, rill_filtering(always, NULL, rill_summing_products())),
                          out);
    default: return dot_in_parts(s, out);
    }
}

TEST(every_reader_of_pairs_refuses_other_members) {
    const double want[READERS] = {32, 32.0 / 15, 5,  5,  6,  3,  32, 32, 32.0 / 15,
                                  32, 32,        32, 32, 18, 32, 32, 32};
    static const rill_kind wrong[][2] = {
        {RILL_F64, RILL_I64}, {RILL_I32, RILL_F64}, {RILL_F64, RILL_F32}, {RILL_U64, RILL_U64}};
    for (int reader = 0; reader < READERS; reader++) {
        double out[2] = {0};
        rill_stream s = pairs(RILL_F64, RILL_F64);
        if (CHECK_OK(read_pairs(reader, &s, out))) CHECK_BITS(out[0], want[reader]);
        for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
            char words[64];
            (void)snprintf(words, sizeof words, "holds {%s, %s}; use rill_as_f64",
                           rill_kind_name(wrong[i][0]), rill_kind_name(wrong[i][1]));
            s = pairs(wrong[i][0], wrong[i][1]);
            CHECK_FAILS(read_pairs(reader, on_threads(&s, (int)i), out), RILL_ERR_TYPE, words);
        }
    }
}

TEST(only_doubles_and_cells_are_fit) {
    for (rill_kind x = RILL_I8; x <= RILL_F64; x++)
        for (rill_kind y = RILL_I8; y <= RILL_F64; y++) {
            double out[N + 1] = {0};
            const bool doubles = x == RILL_F64 && y == RILL_F64;
            const bool deposits = (x == RILL_U64 || x == RILL_I64) && y == RILL_F64;
            CHECK_FAILS(dot(pairs(x, y), out), doubles ? RILL_OK : RILL_ERR_TYPE,
                        doubles ? "" : rill_kind_name(x));
            CHECK_BITS(out[0], doubles ? 32 : 0);
            CHECK_FAILS(cells(pairs(x, y), RILL_OP_SUM, out), deposits ? RILL_OK : RILL_ERR_TYPE,
                        deposits ? "" : "takes a u64 or i64 cell");
            CHECK_BITS(out[N], deposits ? 6 : 0);
        }
}

TEST(nested_members_are_known) {
    static const rill_pair own[N] = {{1, 2}, {3, 4}, {5, 6}};
    static const struct { float re, im; } narrow[N];
    double out[32];
    if (CHECK_OK(sum_each(zipped(pairs(RILL_F64, RILL_F64), rill_of(own, N, RILL_TYPE(rill_pair))),
                          out, 4)))
        CHECK(out[0] == 6 && out[1] == 15 && out[2] == 9 && out[3] == 12);
    CHECK_FAILS(sum_each(zipped(pairs(RILL_F64, RILL_I64), three(RILL_F64, 0)), out, 3),
                RILL_ERR_TYPE, "{{f64, i64}, f64}");
    CHECK_FAILS(dot(zipped(three(RILL_F64, 0), pairs(RILL_F32, RILL_F32)), out), RILL_ERR_TYPE,
                "{f64, {f32, f32}}");
    CHECK_FAILS(
        dot(zipped(three(RILL_F64, 0), rill_of(narrow, N, RILL_TYPE(__typeof__(*narrow)))), out),
        RILL_ERR_TYPE, "{f64, record}");
    CHECK_FAILS(dot(enumerated(three(RILL_F64, 0)), out), RILL_ERR_TYPE, "{u64, f64}");
    rill_stream s = rill_range(0, N);
    CHECK_FAILS(rill_dot(rill_leaves(&s), out), RILL_ERR_TYPE, "{u64, u64}");

    /* The message has no room for this many, but the last still counts. */
    for (rill_kind last = RILL_F32; last <= RILL_F64; last++) {
        s = three(RILL_F64, 0);
        for (int i = 1; i < 32; i++) s = zipped(s, three(i < 31 ? RILL_F64 : last, i));
        if (last == RILL_F32)
            CHECK_FAILS(sum_each(s, out, 32), RILL_ERR_TYPE, "...}; use rill_as_f64");
        else if (CHECK_OK(sum_each(s, out, 32)))
            CHECK_BITS(out[31], 96);
    }
}

TEST(deposits_may_be_nested) {
    double out[N + 1];
    if (CHECK_OK(cells(enumerated(three(RILL_F64, 4)), RILL_OP_SUM, out))) CHECK_BITS(out[2], 6);
    if (CHECK_OK(cells(enumerated(pairs(RILL_F64, RILL_F64)), RILL_OP_DOT, out)))
        CHECK_BITS(out[2], 18);
    if (CHECK_OK(cells(zipped(pairs(RILL_I64, RILL_F64), three(RILL_F64, 1)), RILL_OP_DOT, out)))
        CHECK_BITS(out[3], 18);
    CHECK_FAILS(cells(enumerated(pairs(RILL_I64, RILL_F64)), RILL_OP_DOT, out), RILL_ERR_TYPE,
                "{u64, {i64, f64}}");
    CHECK_FAILS(cells(zipped(three(RILL_I64, -1), three(RILL_F64, 0)), RILL_OP_SUM, out),
                RILL_ERR_ARGUMENT, "cell");
    rill_stream s = pairs(RILL_F64, RILL_F64);
    CHECK_FAILS(rill_collect(&s, rill_reducing_cells(RILL_OP_SUM, N + 1), out, sizeof out),
                RILL_ERR_TYPE, "{f64, f64}; use rill_as_i64");
}

TEST(a_windows_count_is_no_double_and_no_cell) {
    double out[N + 1];
    CHECK_FAILS(dot(windows(RILL_F64, 1), out), RILL_ERR_TYPE, "{u64 count, f64[]}");
    CHECK_FAILS(dot(windows(RILL_F32, 2), out), RILL_ERR_TYPE, "{u64 count, f32[]}");
    CHECK_FAILS(sum_each(windows(RILL_I64, 2), out, 3), RILL_ERR_TYPE, "{u64 count, i64[]}");
    CHECK_FAILS(cells(windows(RILL_F64, 1), RILL_OP_SUM, out), RILL_ERR_TYPE, "{u64 count, f64[]}");
}

static rill_stream through_node(rill_stream *s) {
    rill_node *node = NULL;
    CHECK_OK(rill_to_node(s, &node));
    const rill_stream again = rill_of_node(node);
    rill_node_free(node);
    return again;
}

static rill_stream through_pieces(rill_stream *s) {
    rill_spliterator *rest = NULL, *prefix = NULL;
    CHECK_OK(rill_to_spliterator(s, &rest));
    CHECK_OK(rill_spliterator_try_split(rest, &prefix));
    return joined(rill_spliterator_stream(prefix), rill_spliterator_stream(rest));
}

static rill_stream after(int step, rill_stream *s) {
    switch (step) {
    case 0: return *rill_filter(s, always, NULL);
    case 1: return *rill_peek(s, look, NULL);
    case 2: return *rill_skip(s, 0);
    case 3: return *rill_limit(s, N);
    case 4: return *rill_take_while(s, always, NULL);
    case 5: return *rill_drop_while(s, never, NULL);
    case 6: return *rill_unordered(s);
    case 7: return *rill_sorted_by_key(s, first_word, NULL);
    case 8: return *rill_sorted_by_key_reversed(s, first_word, NULL);
    case 9: return *rill_distinct(s);
    case 10: return *rill_distinct_by_key(s, first_word, NULL);
    case 11: return *rill_prefix_scan(s, later, NULL, NULL);
    case 12: return *rill_shard(s, 0, 1);
    case 13: return joined(*s, rill_empty(RILL_TYPE(rill_pair)));
    case 14: return joined(rill_empty(RILL_TYPE(rill_pair)), *s);
    case 15: return joined(*rill_limit((rill_stream[]){pairs(RILL_F64, RILL_F64)}, 0), *s);
    case 16: return joined(*s, *rill_limit((rill_stream[]){pairs(RILL_F64, RILL_F64)}, 0));
    case 17: return through_node(s);
    default: return through_pieces(s);
    }
}

TEST(members_outlast_steps_that_keep_the_elements) {
    for (int step = 0; step < STEPS; step++)
        for (int threads = 0; threads <= 3; threads += 3) {
            double sum = 0;
            rill_stream s = pairs(RILL_F64, RILL_I64);
            CHECK_FAILS(dot(after(step, on_threads(&s, threads)), &sum), RILL_ERR_TYPE,
                        "{f64, i64}");
            s = pairs(RILL_F64, RILL_F64);
            if (CHECK_OK(dot(after(step, on_threads(&s, threads)), &sum))) CHECK_BITS(sum, 32);
        }
}

TEST(a_concatenation_is_only_as_fit_as_both_parts) {
    double out[N + 1];
    const char *const both = "{f64, f64} or {i64, f64}";
    CHECK_FAILS(dot(joined(pairs(RILL_F64, RILL_F64), pairs(RILL_I64, RILL_F64)), out),
                RILL_ERR_TYPE, both);
    CHECK_FAILS(
        cells(joined(pairs(RILL_F64, RILL_F64), pairs(RILL_I64, RILL_F64)), RILL_OP_SUM, out),
        RILL_ERR_TYPE, both);
}

TEST(a_kernel_that_makes_elements_ends_what_is_known) {
    for (int way = 0; way < 5; way++) {
        rill_stream s = pairs(RILL_U64, RILL_I64);
        rill_collector *c = rill_summing_products();
        double sum = 0;
        if (way == 0) rill_map(&s, to_pair, NULL);
        if (way == 1) rill_map_multi(&s, emit_pair, NULL);
        if (way == 2) rill_gather(&s, rill_map_concurrent(2, to_pair, NULL));
        if (way == 3) c = rill_mapping(to_pair, NULL, c);
        if (way == 4) c = rill_flat_mapping(emit_pair, NULL, c);
        if (CHECK_OK(rill_collect(&s, c, &sum, sizeof sum))) CHECK_BITS(sum, 32);
    }
}

TEST(every_thread_of_a_team_is_refused) {
    int missed = 0;
    double out[N + 1];
#pragma omp parallel num_threads(3) reduction(+ : missed)
    {
        double sum;
        rill_stream s = pairs(RILL_F64, RILL_I64);
        missed += rill_dot(rill_team(&s), &sum) != RILL_ERR_TYPE;
        s = pairs(RILL_F64, RILL_F64);
        missed += rill_reduce_cells(rill_team(&s), RILL_OP_SUM, out, N + 1) != RILL_ERR_TYPE;
        rill_stream a = three(RILL_F64, 0), b = three(RILL_F64, 0);
        s = rill_zip_strict(rill_team(&a), rill_keep_range(&b, 1, 2));
        missed += rill_dot(&s, &sum) != RILL_ERR_ARGUMENT;
    }
    CHECK_INT(missed, 0);
}
