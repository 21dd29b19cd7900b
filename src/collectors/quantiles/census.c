#include "collectors/quantiles/census.h"

#include "base/memory.h"
#include "base/type.h"
#include "kernels/sort/sort.h"
#include "ops/dropping.h"

#include <string.h>

/* The ranges share 2^16 bins, which fit a core's cache, but each has at least 2^4. Every worker
 * has its own, so there are fewer if the ranges keep their keys and the bins only point into those.
 */
enum { ALL_BIN_BITS = 16, KEEPING_BIN_BITS = 12, LEAST_BIN_BITS = 4, SEARCHED_TOGETHER = 8 };

typedef struct counting {
    rill_collector base;
    rill_census *census;
} counting;

/* Keys to keep wait here until there are many, so that workers seldom meet at the shared count. */
typedef struct tally {
    rill_findings counts;
    size_t waiting;
    int64_t keys[2 * RILL_BATCH_MAX];
} tally;

static rill_census *census_of(const rill_collector *c) {
    return ((const counting *)c)->census;
}

void rill_findings_free(rill_findings *counts) {
    free(counts->ranges);
    free(counts->bins);
    *counts = (rill_findings){0};
}

static rill_status supply(const rill_collector *c, void *state) {
    const rill_census *const census = census_of(c);
    rill_findings *const counts = state;
    /* One more, for the keys after the last range. */
    counts->ranges = rill_calloc(census->range_count + 1, sizeof *counts->ranges);
    counts->bins = rill_calloc(census->range_count << census->bin_bits, sizeof *counts->bins);
    if (!counts->ranges || !counts->bins) {
        rill_findings_free(counts);
        return RILL_ERR_NO_MEMORY;
    }
    for (size_t i = 0; i < census->range_count; i++)
        counts->ranges[i].seen = (rill_bounds){INT64_MAX, INT64_MIN};
    return RILL_OK;
}

static void flush(rill_census *census, tally *t) {
    const uint64_t at = atomic_fetch_add(&census->kept_count, t->waiting);
    if (at + t->waiting <= census->room)
        memcpy(census->kept + at, t->keys, t->waiting * sizeof *t->keys);
    t->waiting = 0;
}

static void widen(rill_bounds *b, rill_bounds by) {
    b->least = by.least < b->least ? by.least : b->least;
    b->greatest = by.greatest > b->greatest ? by.greatest : b->greatest;
}

static uint64_t bin_of(rill_key_range range, int64_t key) {
    return ((uint64_t)key - (uint64_t)range.keys.least) >> range.shift;
}

/* Counts one or more keys of range i. */
static void count_keys(const rill_census *census, rill_findings *counts, size_t i,
                       const int64_t *keys, size_t n) {
    const rill_key_range range = census->ranges[i];
    uint64_t *const bins = counts->bins + (i << census->bin_bits);
    rill_ahead none = {0};
    const rill_bounds seen = rill_kernels()->key_bounds(keys, RILL_I64, n, &none);
    widen(&counts->ranges[i].seen, seen);
    counts->ranges[i].inside += n;
    if (bin_of(range, seen.least) == bin_of(range, seen.greatest))
        bins[bin_of(range, seen.least)] += n;
    else
        for (size_t j = 0; j < n; j++) bins[bin_of(range, keys[j])]++;
}

static void count_by_sifting(rill_census *census, tally *t, const rill_batch *batch, rill_kind kind,
                             rill_ahead *ahead) {
    size_t passed = 0;
    for (size_t i = 0; i < census->range_count; i++) {
        int64_t *const keys = t->keys + t->waiting;
        rill_ahead share = rill_ahead_share(ahead, census->range_count - i);
        const rill_sifted s = rill_kernels()->sift(batch->data, kind, batch->count,
                                                   census->ranges[i].keys, keys, &share);
        t->counts.nan |= s.nan;
        t->counts.ranges[i].before += s.below - passed;
        passed = s.below + s.inside;
        if (s.inside) count_keys(census, &t->counts, i, keys, s.inside);
        if (census->ranges[i].keep) t->waiting += s.inside;
        if (t->waiting >= RILL_BATCH_MAX) flush(census, t);
    }
}

/* Finds for each key the first range that does not end below it, or else the last. The searches go
 * in step, so that their loads overlap. */
static void search(const rill_census *census, const int64_t *keys, size_t n, size_t *found) {
    for (size_t j = 0; j < n; j++) found[j] = 0;
    for (size_t left = census->range_count; left > 1; left -= left / 2) {
        const size_t half = left / 2;
        for (size_t j = 0; j < n; j++)
            found[j] += half * (census->ranges[found[j] + half - 1].keys.greatest < keys[j]);
    }
}

static void count_key(const rill_census *census, tally *t, size_t i, int64_t key) {
    const rill_key_range range = census->ranges[i];
    rill_range_count *const count = &t->counts.ranges[i];
    if (key < range.keys.least || key > range.keys.greatest) {
        count[key > range.keys.greatest].before++;
        return;
    }
    count->inside++;
    widen(&count->seen, (rill_bounds){key, key});
    t->counts.bins[(i << census->bin_bits) + bin_of(range, key)]++;
    if (range.keep) t->keys[t->waiting++] = key;
}

static void count_by_searching(rill_census *census, tally *t, const rill_batch *batch,
                               rill_kind kind) {
    int64_t keys[RILL_BATCH_MAX];
    rill_active_sort_kernels()->to_words(batch->data, kind, 0, batch->count, keys);
    for (size_t at = 0; at < batch->count; at += SEARCHED_TOGETHER) {
        const size_t n = rill_least(SEARCHED_TOGETHER, batch->count - at);
        size_t found[SEARCHED_TOGETHER];
        search(census, keys + at, n, found);
        for (size_t j = 0; j < n; j++) {
            t->counts.nan |= rill_is_float(kind) && keys[at + j] == RILL_NAN_WORD;
            count_key(census, t, found[j], keys[at + j]);
        }
    }
    if (t->waiting >= RILL_BATCH_MAX) flush(census, t);
}

static rill_status accumulate(const rill_collector *c, void *state, const rill_batch *batch,
                              rill_worker *worker) {
    rill_census *const census = census_of(c);
    tally *const t = state;
    t->counts.total += batch->count;
    if (census->range_count <= RILL_FEW_RANGES)
        count_by_sifting(census, t, batch, c->input.kind, &worker->ahead);
    else
        count_by_searching(census, t, batch, c->input.kind);
    return RILL_OK;
}

static rill_status combine(const rill_collector *c, void *left, void *right) {
    rill_census *const census = census_of(c);
    rill_findings *const a = left;
    const rill_findings *const b = right;
    flush(census, right);
    a->total += b->total;
    a->nan |= b->nan;
    for (size_t i = 0; i < census->range_count; i++) {
        a->ranges[i].before += b->ranges[i].before;
        a->ranges[i].inside += b->ranges[i].inside;
        widen(&a->ranges[i].seen, b->ranges[i].seen);
    }
    for (size_t i = 0; i < census->range_count << census->bin_bits; i++) a->bins[i] += b->bins[i];
    return RILL_OK;
}

static rill_status finish(const rill_collector *c, void *state, void *result) {
    tally *const t = state;
    flush(census_of(c), t);
    *(rill_findings *)result = t->counts;
    t->counts = (rill_findings){0};
    return RILL_OK;
}

static void destroy(const rill_collector *c, void *state) {
    (void)c;
    rill_findings_free(state);
}

static uint32_t bit_length(uint64_t n) {
    return n ? rill_floor_log2(n) + 1 : 0;
}

static void cut_bins(rill_census *census) {
    const uint32_t range_bits = bit_length(census->range_count - 1);
    uint32_t all = KEEPING_BIN_BITS;
    for (size_t i = 0; i < census->range_count; i++)
        if (!census->ranges[i].keep) all = ALL_BIN_BITS;
    const uint32_t bits = range_bits + LEAST_BIN_BITS < all ? all - range_bits : LEAST_BIN_BITS;
    census->bin_bits = bits;
    for (size_t i = 0; i < census->range_count; i++) {
        rill_key_range *const r = &census->ranges[i];
        r->shift = bit_length(((uint64_t)r->keys.greatest - (uint64_t)r->keys.least) >> bits);
    }
}

/* The caller's counts of dropped elements must tell of one reading, not of them all. */
static void forget_dropped(const rill_segment *segment) {
    for (size_t i = 0; i < segment->stage_count; i++) {
        if (segment->stages[i]->ops->close != rill_dropping_close) continue;
        uint64_t *const dropped = ((const rill_dropping_stage *)segment->stages[i])->dropped;
        if (dropped) *dropped = 0;
    }
}

rill_status rill_census_take(rill_census *census, rill_run *run, const rill_segment *segment) {
    static const rill_collector_ops ops = {.name = "census",
                                           .supply = supply,
                                           .accumulate = accumulate,
                                           .combine = combine,
                                           .finish = finish,
                                           .destroy = destroy};
    const counting c = {{.ops = &ops,
                         .name = census->name,
                         .input = rill_segment_type(segment),
                         .state = RILL_TYPE_INIT(tally),
                         .result = RILL_TYPE_INIT(rill_findings),
                         .merging = RILL_MERGE_ANY_ORDER},
                        census};
    rill_findings_free(&census->counts);
    census->kept_count = 0;
    cut_bins(census);
    forget_dropped(segment);
    return rill_drive(run, segment, &c.base, &census->counts);
}
