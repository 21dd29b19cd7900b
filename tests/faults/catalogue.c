#include "tests/faults/catalogue.h"

#include "tests/support/harness.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

RILL_PAIR(two, int64_t, first, int64_t, second);
RILL_MAPPER(sum_of_two, two, int64_t, x) {
    return x.first + x.second;
}

typedef RILL_WINDOW(int64_t, 3) triple;
RILL_MAPPER(first_of_three, triple, int64_t, x) {
    return x.items[0];
}

static rill_stream tabulated(witness *w) {
    return rill_tabulate((size_t)w->size, &scrambled, w);
}

static rill_stream joined(witness *w, rill_stream a, rill_stream b, bool zip) {
    rill_stream s = (zip ? rill_zip : rill_concat)(watched(&a, w), watched(&b, w));
    return zip ? *rill_map(&s, sum_of_two, NULL) : s;
}

static rill_stream built(const witness *w) {
    rill_builder *const b = rill_builder_new(RILL_TYPE(int64_t));
    for (int64_t i = 0; i < w->size; i++) (void)rill_builder_add(b, &i);
    return rill_builder_build(b);
}

static rill_stream make_source(int kind, witness *w) {
    const int64_t zero = 0;
    const size_t n = (size_t)w->size;
    const rill_box box = {
        .struct_size = sizeof box, .rank = 2, .shape = {n / 4 + 1, 5}, .end = {n / 4 + 1, 4}};
    rill_stream s;
    switch (kind) {
    case 0: return tabulated(w);
    case 1: return of_reader(w);
    case 2: return of_pull(w);
    case SPLITTING_SOURCE: return of_spliterator(w);
    case 4: return rill_tabulate_box(&box, &cell_index, w);
    case 5: return s = rill_iterate(&zero, &successor, w), *rill_limit(&s, n);
    case 6: return s = rill_generate(&ones, w), *rill_limit(&s, n);
    case 7: return joined(w, tabulated(w), of_reader(w), true);
    case PULLED_ZIP: return joined(w, of_pull(w), of_spliterator(w), true);
    case 9: return joined(w, of_reader(w), tabulated(w), false);
    case 10: return joined(w, of_spliterator(w), of_pull(w), false);
    case 11: return s = tabulated(w), joined(w, *rill_sorted(&s), of_reader(w), false);
    case 12: return s = rill_iterate_while(&zero, &always, &successor, w), *rill_limit(&s, n);
    case 13: return built(w);
    default: return rill_range(0, w->size);
    }
}

static rill_stream *add_stage(rill_stream *s, int kind, witness *w) {
    switch (kind) {
    case 0: return s;
    case 1: return rill_filter(s, &not_sevenfold, w);
    case 2: return rill_map(s, &halved, w);
    case 3: return rill_peek(s, &ignore, w);
    case 4: return rill_take_while(s, &always, w);
    case DROP_WHILE_STAGE: return rill_drop_while(s, &never, w);
    case 6: return rill_map_multi(s, &twice, w);
    case 7: return rill_flat_map(s, &short_run, w);
    case 8: return rill_gather(s, owning_gatherer(w, false));
    case 9: return rill_gather(s, rill_scan(&add_up, w, NULL));
    case CONCURRENT_STAGE: return rill_gather(s, rill_map_concurrent(2, &halved, w));
    case 11: return rill_map(rill_gather(s, rill_window_fixed(3)), first_of_three, NULL);
    case 12: return rill_map(rill_gather(s, rill_window_sliding(3)), first_of_three, NULL);
    case 13:
        return rill_gather(s, rill_and_then(owning_gatherer(w, false), owning_gatherer(w, false)));
    case 14: return rill_skip(s, 1);
    case 15: return rill_keep_range_i64(s, 0, INT64_MAX);
    case 16: return rill_as_i64(rill_as_f64(s));
    case 17: return rill_gather(s, owning_gatherer(w, true));
    case 18: return rill_gather(s, rill_fold(&add_up, w, NULL));
    case 19: return rill_distinct_by_key(rill_distinct(s), &residue, w);
    case 20: return rill_sorted_by_key(s, &residue, w);
    case 21: return rill_sorted_by(s, &ascending, w);
    case 22: return rill_prefix_scan(s, &plus, w, NULL);
    default: return rill_sorted_reversed(s);
    }
}

static rill_status to_owner(rill_stream *s, rill_collector *c, witness *w, int64_t *digest) {
    owner result;
    const rill_status status = rill_collect(s, c, &result, sizeof result);
    if (status) return status;
    *digest = result.sum;
    disown(w, &result);
    return RILL_OK;
}

static rill_status to_groups(rill_stream *s, rill_collector *c, int64_t *digest) {
    rill_groups groups = {0};
    const rill_status status = rill_collect(s, c, &groups, sizeof groups);
    *digest = (int64_t)groups.count;
    rill_groups_free(&groups);
    return status;
}

static rill_status to_tee(rill_stream *s, witness *w, int64_t *digest) {
    rill_collector *const parts[] = {owning_collector(w, RILL_IDENTITY_FINISH),
                                     owning_collector(w, RILL_UNORDERED), owning_collector(w, 0)};
    owner results[3];
    const rill_status status = rill_collect(s, rill_teeing(parts, 3), results, sizeof results);
    for (size_t i = 0; !status && i < 3; i++) {
        *digest ^= results[i].sum;
        disown(w, &results[i]);
    }
    return status;
}

static rill_status through_bytes(rill_stream *s, rill_collector *c, witness *w, int64_t *digest) {
    rill_partial *partial = NULL;
    rill_array bytes = {0};
    owner result;
    rill_status status = rill_collect_partial(s, c, &partial);
    if (!status) status = rill_partial_encode(partial, &bytes);
    if (!status) status = rill_partial_absorb(partial, bytes.data, bytes.count);
    if (!status) status = rill_partial_replace(partial, bytes.data, bytes.count);
    rill_array_free(&bytes);
    if (status) return rill_partial_free(partial), status;
    status = rill_partial_finish(partial, &result, sizeof result);
    if (status) return status;
    *digest = result.sum;
    disown(w, &result);
    return RILL_OK;
}

static rill_status iterated(rill_stream *s, int64_t *digest) {
    rill_iterator *it;
    rill_batch batch = {.count = 1};
    rill_status status = rill_to_iterator(s, &it);
    while (!status && batch.count && !(status = rill_iterator_next_batch(it, &batch)))
        *digest += (int64_t)batch.count;
    rill_iterator_free(it);
    return status;
}

static rill_status split(rill_stream *s, witness *w) {
    rill_spliterator *rest;
    rill_spliterator *prefix = NULL;
    rill_status status = rill_to_spliterator(s, &rest);
    if (!status) status = rill_spliterator_try_split(rest, &prefix);
    if (!status && prefix) status = rill_spliterator_for_each_remaining(prefix, &ignore, w);
    rill_spliterator_free(prefix);
    if (status) return rill_spliterator_free(rest), status;
    rill_stream remainder = rill_spliterator_stream(rest);
    return rill_for_each(&remainder, &ignore, w);
}

static rill_status kept(rill_stream *s, bool as_node, int64_t *digest) {
    rill_node *node = NULL;
    rill_array array = {0};
    const rill_status status = as_node ? rill_to_node(s, &node) : rill_to_array(s, &array);
    *digest = (int64_t)(array.count + rill_node_count(node));
    rill_node_free(node);
    rill_array_free(&array);
    return status;
}

static rill_status ranked(rill_stream *s, bool collects, witness *w, int64_t *digest) {
    rill_ranking r = {0};
    const rill_status status =
        collects ? rill_collect(s, rill_ranking_bottom(5, &residue, w), &r, sizeof r)
                 : rill_bottom_k_by_key(s, 5, &residue, w, &r);
    *digest = (int64_t)r.count;
    rill_ranking_free(&r);
    return status;
}

static rill_status as_number(rill_stream *s, rill_status (*terminal)(rill_stream *, double *),
                             int64_t *digest) {
    double x = 0;
    const rill_status status = terminal(s, &x);
    *digest = (int64_t)x;
    return status;
}

static rill_status to_number(rill_stream *s, rill_collector *c, int64_t *digest) {
    return rill_collect(s, c, digest, sizeof *digest);
}

RILL_MAPPER(as_deposit, int64_t, rill_deposit, x) {
    return (rill_deposit){(uint64_t)x % 3, (double)x};
}

/* Both the shape and the segments have room for any position. */
static rill_status to_cells(rill_stream *s, int kind, int64_t *digest) {
    static const size_t shape[] = {(size_t)1 << 60, 3};
    static const int64_t offsets[] = {0, 5, 50, INT64_MAX};
    double out[3];
    const rill_status status =
        kind == 0   ? rill_reduce_axes(s, RILL_OP_SUM, shape, 2, 1, out, 3)
        : kind == 1 ? rill_reduce_segments_i64(s, RILL_OP_VARIANCE, offsets, out, 3)
                    : rill_reduce_cells(rill_map(s, as_deposit, NULL), RILL_OP_MEAN, out, 3);
    for (size_t i = 0; !status && i < 3; i++) {
        int64_t bits;
        memcpy(&bits, &out[i], sizeof bits);
        *digest ^= bits >> i;
    }
    return status;
}

static rill_status by_leaves(rill_stream *s, const pipeline *p, witness *w, int64_t *digest) {
    rill_close(s);
    rill_stream range = rill_range(0, w->size);
    return rill_collect_range(watched(on_threads(&range, p->threads), w), &add_leaves, &add_sums, w,
                              digest, sizeof *digest);
}

static rill_status end_lazily(rill_stream *s, int kind, witness *w, int64_t *d) {
    bool answer;
    uint64_t position;
    rill_i128 wide;
    switch (kind) {
    case 0: return rill_for_each(s, &ignore, w);
    case 1: return rill_for_each_ordered(s, &ignore, w);
    case 2: return rill_any_match(s, &never, w, &answer);
    case 3: return rill_all_match(s, &always, w, &answer);
    case 4: return rill_reduce(s, &plus, w, NULL, d, sizeof *d);
    case 5: return to_owner(s, owning_collector(w, 0), w, d);
    case 6: return to_owner(s, owning_collector(w, RILL_UNORDERED), w, d);
    case 7: return to_owner(s, owning_collector(w, RILL_CONCURRENT | RILL_UNORDERED), w, d);
    case 8: return to_owner(s, rill_mapping(&halved, w, owning_collector(w, 0)), w, d);
    case 9: return to_owner(s, rill_filtering(&not_sevenfold, w, owning_collector(w, 0)), w, d);
    case 10: return to_owner(s, rill_flat_mapping(&twice, w, owning_collector(w, 0)), w, d);
    case 11: return to_tee(s, w, d);
    case 12: return to_groups(s, rill_grouping_by(&residue, w, owning_collector(w, 0)), d);
    case 13:
        return to_groups(
            s, rill_grouping_by_concurrent(&residue, w, owning_collector(w, RILL_UNORDERED)), d);
    case 14: return to_groups(s, rill_to_map(&residue, &halved, &plus, w), d);
    case 15: return to_number(s, rill_min_by(&ascending, w), d);
    case 16: return rill_argmax_by_key(s, &residue, w, NULL, 0, &position);
    case 17: return ranked(s, false, w, d);
    case 18: return iterated(s, d);
    case 19: return as_number(s, rill_mean, d);
    default: return rill_sum_i128(s, &wide);
    }
}

static rill_status end(rill_stream *s, const pipeline *p, witness *w, int64_t *d) {
    rill_collector *c;
    switch (p->terminal - LAZY_TERMINALS) {
    case 0: return kept(s, false, d);
    case 1: return kept(s, true, d);
    case 2: return split(s, w);
    case 3: return ranked(s, true, w, d);
    case 4: return as_number(s, rill_median, d);
    case 5: return through_bytes(s, owning_collector(w, RILL_UNORDERED), w, d);
    case 6: return through_bytes(s, owning_collector(w, 0), w, d);
    case 7: return by_leaves(s, p, w, d);
    case 8: return to_groups(s, rill_to_set(), d);
    case 9: return to_owner(s, owning_collector(w, RILL_IDENTITY_FINISH), w, d);
    case 10: return to_number(s, rill_accumulating(&add_up, &add_sums, w, NULL), d);
    case 11: return to_number(rill_convert(s, RILL_U64), rill_summing_u64(), d);
    case 12:
        return to_number(s, rill_collecting_and_then(owning_collector(w, 0), &sum_of_owner, w), d);
    case 13:
        return to_groups(s, rill_partitioning_by(&not_sevenfold, w, owning_collector(w, 0)), d);
    case 14:
        c = rill_grouping_by(&residue, w, owning_collector(w, RILL_IDENTITY_FINISH));
        return to_groups(s, rill_partitioning_by(&not_sevenfold, w, c), d);
    case 15:
        c = rill_collecting_and_then(owning_collector(w, RILL_UNORDERED), &sum_of_owner, w);
        return to_groups(s, rill_grouping_by(&residue, w, c), d);
    case 16: return to_groups(s, rill_grouping_by(&residue, w, rill_to_list()), d);
    case 17:
    case 18:
    case 19: return to_cells(s, p->terminal - LAZY_TERMINALS - 17, d);
    default: return end_lazily(s, p->terminal, w, d);
    }
}

rill_status run_pipeline(const pipeline *p, witness *w, int64_t *digest) {
    w->size = p->size;
    *digest = 0;
    rill_stream s = make_source(p->source, w);
    for (size_t i = 0; i < 2; i++) add_stage(watched(&s, w), p->stages[i], w);
    if (p->grain) rill_grain(&s, p->grain);
    return end(on_threads(&s, p->threads), p, w, digest);
}

pipeline draw_pipeline(uint64_t seed, int threads, int64_t size, bool lazy) {
    const uint64_t stages = lazy ? LAZY_STAGES : STAGES;
    pipeline p = {.source = (int)(seed % (lazy ? LAZY_SOURCES : SOURCES)),
                  .terminal = (int)(seed % (lazy ? LAZY_TERMINALS : TERMINALS)),
                  .threads = threads,
                  .size = size};
    const uint64_t turn = seed % stages;
    if (seed >= TERMINALS) p.source = (int)random_below(&seed, lazy ? LAZY_SOURCES : SOURCES);
    const uint64_t place = random_below(&seed, 2);
    p.stages[place] = (int)turn;
    p.stages[1 - place] = random_below(&seed, 2) ? (int)random_below(&seed, stages) : 0;
    /* A grain makes even a small stream fork. */
    if (!lazy && random_below(&seed, 4)) p.grain = (uint64_t)size / 9 + 1;
    return p;
}

const char *describe(const pipeline *p) {
    static char text[160];
    (void)snprintf(
        text, sizeof text,
        "source %d of %" PRId64 ", stages %d %d, terminal %d, %d threads, grain %" PRIu64,
        p->source, p->size, p->stages[0], p->stages[1], p->terminal, p->threads, p->grain);
    return text;
}
