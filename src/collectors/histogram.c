/* Histograms. A result takes over its state's counts, and shares the edges of the collector, which
 * it keeps alive. */
#include "base/memory.h"
#include "collectors/bins.h"
#include "collectors/numeric.h"
#include "kernels/small_sum.h"

typedef struct binning {
    rill_collector base;
    rill_edges edges;
    bool weighted;
} binning;

/* Each array has an item for each slot. */
typedef struct tallies {
    uint64_t *counts;
    rill_small_sum *weights; /* null without weights */
} tallies;

static const rill_edges *edges_of(const rill_collector *c) {
    return &((const binning *)c)->edges;
}

static size_t slots_of(const rill_collector *c) {
    return edges_of(c)->bins + RILL_OUTER_SLOTS;
}

static rill_status bind(rill_collector *c) {
    c->state = RILL_TYPE(tallies);
    c->result = RILL_TYPE(rill_histogram);
    c->merging = RILL_MERGE_ANY_ORDER;
    return ((const binning *)c)->weighted
               ? rill_type_expect(c->name, RILL_TYPE(rill_pair), c->input)
               : rill_type_expect_numeric(c->name, c->input);
}

static rill_status supply(const rill_collector *c, void *state) {
    tallies *const t = state;
    /* A spare line keeps one worker's busiest counts away from another's. */
    const size_t spare = c->many ? 0 : RILL_CACHE_LINE / sizeof *t->counts;
    t->counts = rill_calloc(slots_of(c) + spare, sizeof *t->counts);
    if (!t->counts) return RILL_ERR_NO_MEMORY;
    if (!((const binning *)c)->weighted) return RILL_OK;
    t->weights = rill_calloc(slots_of(c) + spare, sizeof *t->weights);
    if (!t->weights) free(t->counts);
    return t->weights ? RILL_OK : RILL_ERR_NO_MEMORY;
}

/* Finds the slots of the batch's next block, from `at` on, and returns its length. */
static size_t locate(const rill_collector *c, const rill_batch *batch, size_t at, uint64_t *slots,
                     uint64_t *counts, rill_worker *worker) {
    _Alignas(RILL_CACHE_LINE) double converted[RILL_SLOTS_AT_ONCE];
    const size_t left = batch->count - at;
    const size_t n = rill_least(left, RILL_SLOTS_AT_ONCE);
    const void *x = (const char *)batch->data + at * c->input.size;
    if (c->input.kind != RILL_F64) {
        rill_kernels()->to_doubles(x, c->input.kind, n, converted);
        x = converted;
    }
    rill_ahead share = rill_ahead_share(&worker->ahead, rill_divide_up(left, RILL_SLOTS_AT_ONCE));
    rill_edges_locate(edges_of(c), x, n, slots, counts, &share);
    return n;
}

static rill_status accumulate(const rill_collector *c, void *state, const rill_batch *batch,
                              rill_worker *worker) {
    _Alignas(RILL_CACHE_LINE) uint64_t slots[RILL_SLOTS_AT_ONCE];
    uint64_t *const counts = ((tallies *)state)->counts;
    for (size_t at = 0; at < batch->count; at += RILL_SLOTS_AT_ONCE)
        (void)locate(c, batch, at, slots, counts, worker);
    return RILL_OK;
}

static rill_status scatter(const rill_collector *c, void *states, size_t stride,
                           const uint32_t *ids, const rill_batch *batch, rill_worker *worker) {
    _Alignas(RILL_CACHE_LINE) uint64_t slots[RILL_SLOTS_AT_ONCE];
    for (size_t at = 0; at < batch->count; at += RILL_SLOTS_AT_ONCE) {
        const size_t n = locate(c, batch, at, slots, NULL, worker);
        for (size_t i = 0; i < n; i++)
            ((tallies *)((char *)states + ids[at + i] * stride))->counts[slots[i]]++;
    }
    return RILL_OK;
}

static rill_status accumulate_weighted(const rill_collector *c, void *state,
                                       const rill_batch *batch, rill_worker *worker) {
    _Alignas(RILL_CACHE_LINE) double x[RILL_SLOTS_AT_ONCE];
    _Alignas(RILL_CACHE_LINE) double weights[RILL_SLOTS_AT_ONCE];
    _Alignas(RILL_CACHE_LINE) uint64_t slots[RILL_SLOTS_AT_ONCE];
    uint32_t ids[RILL_SLOTS_AT_ONCE];
    const tallies *const t = state;
    const rill_small_targets sums = {t->weights, sizeof *t->weights, ids};
    rill_status status = RILL_OK;
    for (size_t at = 0; at < batch->count && !status; at += RILL_SLOTS_AT_ONCE) {
        const size_t left = batch->count - at;
        const size_t n = rill_least(left, RILL_SLOTS_AT_ONCE);
        rill_ahead share =
            rill_ahead_share(&worker->ahead, rill_divide_up(left, RILL_SLOTS_AT_ONCE));
        rill_kernels()->unzip((const double *)batch->data + 2 * at, 2, n, x, weights, &share);
        rill_edges_locate(edges_of(c), x, n, slots, t->counts, &share);
        for (size_t i = 0; i < n; i++) ids[i] = (uint32_t)slots[i];
        status = rill_small_scatter(sums, weights, RILL_F64, n, &share);
    }
    return status;
}

static rill_status combine(const rill_collector *c, void *left, void *right) {
    const tallies *const a = left;
    const tallies *const b = right;
    const size_t slots = slots_of(c);
    rill_status status = RILL_OK;
    for (size_t i = 0; i < slots && !status; i++) {
        if (b->counts[i] == 0) continue;
        a->counts[i] += b->counts[i];
        if (a->weights) status = rill_small_merge(a->weights + i, b->weights + i);
    }
    return status;
}

static rill_status finish(const rill_collector *c, void *state, void *result) {
    tallies *const t = state;
    const size_t bins = edges_of(c)->bins;
    rill_histogram h = {.bins = bins,
                        .edges = edges_of(c)->edges,
                        .counts = t->counts + 1,
                        .below = t->counts[0],
                        .above = t->counts[bins + 1],
                        .nan = t->counts[bins + 2]};
    if (t->weights) {
        h.weights = rill_malloc(bins, sizeof *h.weights);
        if (!h.weights) return RILL_ERR_NO_MEMORY;
        for (size_t i = 0; i < bins; i++) h.weights[i] = rill_small_round(t->weights + 1 + i);
        h.weight_below = rill_small_round(t->weights);
        h.weight_above = rill_small_round(t->weights + bins + 1);
        h.weight_nan = rill_small_round(t->weights + bins + 2);
    }
    h.private_owner = rill_collector_retain(c);
    t->counts = NULL;
    *(rill_histogram *)result = h;
    return RILL_OK;
}

static void save(const rill_collector *c, void *state, rill_encoder *out) {
    const tallies *const t = state;
    rill_put_u64(out, edges_of(c)->bins);
    rill_put_elements(out, edges_of(c)->edges, edges_of(c)->bins + 1, RILL_TYPE(double));
    for (size_t i = 0; i < slots_of(c); i++) {
        rill_put_u64(out, t->counts[i]);
        if (t->weights) rill_put_small(out, t->weights + i);
    }
}

static void load(const rill_collector *c, void *state, rill_decoder *in) {
    const tallies *const t = state;
    bool same = rill_get_u64(in) == edges_of(c)->bins;
    for (size_t i = 0; same && i <= edges_of(c)->bins; i++)
        same = rill_get_f64(in) == edges_of(c)->edges[i];
    (void)rill_decoder_require(in, same, "was made with other bins");
    for (size_t i = 0; i < slots_of(c) && !in->status; i++) {
        rill_get_add_count(in, t->counts + i);
        if (t->weights) rill_get_add_small(in, t->weights + i);
    }
}

static void destroy(const rill_collector *c, void *state) {
    const tallies *const t = state;
    for (size_t i = 0; t->weights && i < slots_of(c); i++) rill_small_free(t->weights + i);
    free(t->weights);
    free(t->counts);
}

void rill_histogram_free(rill_histogram *h) {
    if (!h) return;
    if (h->counts) free(h->counts - 1);
    free(h->weights);
    rill_collector_free(h->private_owner);
    *h = (rill_histogram){0};
}

static void release(const rill_collector *c, void *result) {
    (void)c;
    rill_histogram_free(result);
}

static void dispose(rill_collector *c) {
    rill_edges_free(&((binning *)c)->edges);
}

static rill_collector *make(const rill_collector_ops *ops, rill_bins bins, bool weighted) {
    binning *const b = rill_collector_new(sizeof *b, ops);
    if (!b) return rill_collector_no_memory();
    b->weighted = weighted;
    const rill_status status = rill_edges_make(&b->edges, bins);
    if (!status) return &b->base;
    rill_collector_free(&b->base);
    return rill_collector_named(rill_collector_failed(status), ops->name);
}

#define SHARED_OPS                                                                  \
    .bind = bind, .supply = supply, .combine = combine, .save = save, .load = load, \
    .finish = finish, .destroy = destroy, .release = release, .dispose = dispose

rill_collector *rill_binning(rill_bins bins) {
    static const rill_collector_ops ops = {
        .name = "binning", .accumulate = accumulate, .scatter = scatter, SHARED_OPS};
    return make(&ops, bins, false);
}

rill_collector *rill_weighted_binning(rill_bins bins) {
    static const rill_collector_ops ops = {
        .name = "weighted_binning", .accumulate = accumulate_weighted, SHARED_OPS};
    return make(&ops, bins, true);
}
