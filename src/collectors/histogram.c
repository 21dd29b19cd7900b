/* Histograms. A result takes over its state's counts, and shares the edges of the collector, which
 * it keeps alive. */
#include "base/memory.h"
#include "collectors/bins.h"
#include "collectors/numeric.h"
#include "collectors/tallies.h"
#include "kernels/compact_scatter.h"

typedef struct binning {
    rill_tallying base;
    rill_edges edges;
} binning;

static const rill_edges *edges_of(const rill_collector *c) {
    return &((const binning *)c)->edges;
}

static bool is_weighted(const rill_collector *c) {
    return ((const rill_tallying *)c)->weighted;
}

static rill_status bind(rill_collector *c) {
    rill_tallying_bind((rill_tallying *)c);
    c->result = RILL_TYPE(rill_histogram);
    return is_weighted(c) ? rill_collector_expect(c, RILL_TYPE(rill_pair), RILL_AS_DOUBLES)
                          : rill_type_expect_numeric(c->name, c->input);
}

static void narrow(const uint64_t *slots, size_t n, uint32_t *ids) {
#pragma omp simd
    for (size_t i = 0; i < n; i++) ids[i] = (uint32_t)slots[i];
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
    uint32_t ids[RILL_SLOTS_AT_ONCE];
    rill_slot_tallies *const t = state;
    rill_status status = t->counts ? RILL_OK : rill_tallying_begin(c, t, worker);
    for (size_t at = 0; at < batch->count && !status; at += RILL_SLOTS_AT_ONCE) {
        const size_t n = locate(c, batch, at, slots, t->counts, worker);
        if (t->counts) continue;
        narrow(slots, n, ids);
        status = rill_tallying_post(c, t, ids, NULL, n, worker);
    }
    return status;
}

static rill_status scatter(const rill_collector *c, void *states, size_t stride,
                           const uint32_t *ids, const rill_batch *batch, rill_worker *worker) {
    _Alignas(RILL_CACHE_LINE) uint64_t slots[RILL_SLOTS_AT_ONCE];
    for (size_t at = 0; at < batch->count; at += RILL_SLOTS_AT_ONCE) {
        const size_t n = locate(c, batch, at, slots, NULL, worker);
        for (size_t i = 0; i < n; i++)
            ((rill_slot_tallies *)((char *)states + ids[at + i] * stride))->counts[slots[i]]++;
    }
    return RILL_OK;
}

static rill_status accumulate_weighted(const rill_collector *c, void *state,
                                       const rill_batch *batch, rill_worker *worker) {
    _Alignas(RILL_CACHE_LINE) double x[RILL_SLOTS_AT_ONCE];
    _Alignas(RILL_CACHE_LINE) double weights[RILL_SLOTS_AT_ONCE];
    _Alignas(RILL_CACHE_LINE) uint64_t slots[RILL_SLOTS_AT_ONCE];
    uint32_t ids[RILL_SLOTS_AT_ONCE];
    rill_slot_tallies *const t = state;
    rill_status status = t->counts ? RILL_OK : rill_tallying_begin(c, t, worker);
    for (size_t at = 0; at < batch->count && !status; at += RILL_SLOTS_AT_ONCE) {
        const size_t left = batch->count - at;
        const size_t n = rill_least(left, RILL_SLOTS_AT_ONCE);
        rill_ahead share =
            rill_ahead_share(&worker->ahead, rill_divide_up(left, RILL_SLOTS_AT_ONCE));
        rill_kernels()->unzip((const double *)batch->data + 2 * at, 2, n, x, weights, &share);
        rill_edges_locate(edges_of(c), x, n, slots, t->counts, &share);
        narrow(slots, n, ids);
        status = t->counts ? rill_compact_scatter(t->weights, sizeof *t->weights, ids, weights,
                                                  RILL_F64, n, &share)
                           : rill_tallying_post(c, t, ids, weights, n, worker);
    }
    return status;
}

/* Both arrays have an item for each slot, and the result points past the first. */
static rill_histogram histogram_of(const rill_collector *c, uint64_t *counts, double *weights) {
    const size_t bins = edges_of(c)->bins;
    rill_histogram h = {.bins = bins,
                        .edges = edges_of(c)->edges,
                        .counts = counts + 1,
                        .below = counts[0],
                        .above = counts[bins + 1],
                        .nan = counts[bins + 2],
                        .private_owner = rill_collector_retain(c)};
    if (!weights) return h;
    h.weights = weights + 1;
    h.weight_below = weights[0];
    h.weight_above = weights[bins + 1];
    h.weight_nan = weights[bins + 2];
    return h;
}

static rill_status finish(const rill_collector *c, void *state, void *result) {
    rill_slot_tallies *const t = state;
    const size_t slots = edges_of(c)->bins + RILL_OUTER_SLOTS;
    uint64_t *const counts = t->counts ? NULL : rill_malloc(slots, sizeof *counts);
    double *const weights = is_weighted(c) ? rill_malloc(slots, sizeof *weights) : NULL;
    const bool lacking = (!t->counts && !counts) || (is_weighted(c) && !weights);
    const rill_status status =
        lacking ? RILL_ERR_NO_MEMORY : rill_tallying_finish(c, t, counts, weights);
    if (status) {
        free(counts);
        free(weights);
        return status;
    }
    *(rill_histogram *)result = histogram_of(c, counts ? counts : t->counts, weights);
    t->counts = NULL;
    return RILL_OK;
}

static void save(const rill_collector *c, void *state, rill_encoder *out) {
    rill_put_u64(out, edges_of(c)->bins);
    rill_put_elements(out, edges_of(c)->edges, edges_of(c)->bins + 1, RILL_TYPE(double));
    rill_tallying_save(c, state, out);
}

static void load(const rill_collector *c, void *state, rill_decoder *in) {
    bool same = rill_get_u64(in) == edges_of(c)->bins;
    for (size_t i = 0; same && i <= edges_of(c)->bins; i++)
        same = rill_get_f64(in) == edges_of(c)->edges[i];
    (void)rill_decoder_require(in, same, "was made with other bins");
    rill_tallying_load(c, state, in);
}

void rill_histogram_free(rill_histogram *h) {
    if (!h) return;
    if (h->counts) free(h->counts - 1);
    if (h->weights) free(h->weights - 1);
    rill_collector_free(h->private_owner);
    *h = (rill_histogram){0};
}

static void release(const rill_collector *c, void *result) {
    (void)c;
    rill_histogram_free(result);
}

static void dispose(rill_collector *c) {
    rill_tallying_dispose(c);
    rill_edges_free(&((binning *)c)->edges);
}

static rill_collector *make(const rill_collector_ops *ops, rill_bins bins, bool weighted) {
    binning *const b = rill_collector_new(sizeof *b, ops);
    if (!b) return rill_collector_no_memory();
    b->base.weighted = weighted;
    b->base.slots = bins.count + RILL_OUTER_SLOTS;
    const rill_status status = rill_edges_make(&b->edges, bins);
    if (!status) return &b->base.base;
    rill_collector_free(&b->base.base);
    return rill_collector_named(rill_collector_failed(status), ops->name);
}

#define SHARED_OPS                                                                                \
    .bind = bind, .supply = rill_tallying_supply, .combine = rill_tallying_combine, .save = save, \
    .load = load, .finish = finish, .destroy = rill_tallying_destroy, .release = release,         \
    .dispose = dispose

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
