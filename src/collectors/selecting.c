/* Quantiles of elements that are all kept. Their keys go in a buffer, among which one thread
 * selects. But once a team's workers have many, they keep the elements in a node instead, where
 * they made them, and narrow in parallel. */
#include "base/fpenv.h"
#include "base/memory.h"
#include "collectors/numeric.h"
#include "collectors/quantiles/narrow.h"
#include "containers/node.h"
#include "kernels/key.h"
#include "kernels/sort/sort.h"

#include <math.h>

typedef struct selecting {
    rill_collector base;
    size_t count;
    double at[];
} selecting;

typedef struct buffer {
    int64_t *words;
    size_t count;
    size_t capacity;
} buffer;

typedef struct hoard {
    buffer buffer; /* a group's state has only this */
    rill_node_builder node;
    rill_run *run; /* null until the node is in use */
    bool nan;      /* one was left out of the node */
} hoard;

static rill_status bind(rill_collector *c) {
    const size_t count = ((const selecting *)c)->count;
    const rill_type doubles = {RILL_RECORD, _Alignof(double), count * sizeof(double)};
    return rill_bind_numeric(c, c->many ? RILL_TYPE(buffer) : RILL_TYPE(hoard),
                             count == 1 ? RILL_TYPE(double) : doubles);
}

/* Room for n more words, or null. */
static int64_t *extend(buffer *b, size_t n) {
    if (!rill_reserve(&b->words, &b->capacity, b->count + n, sizeof *b->words)) return NULL;
    b->count += n;
    return b->words + b->count - n;
}

static rill_status add_keys(buffer *b, const void *numbers, rill_kind kind, size_t n) {
    int64_t *const to = extend(b, n);
    if (!to) return RILL_ERR_NO_MEMORY;
    rill_active_sort_kernels()->to_words(numbers, kind, 0, n, to);
    return RILL_OK;
}

static bool has_nan(const buffer *b, rill_kind kind) {
    if (!rill_is_float(kind)) return false;
    for (size_t i = 0; i < b->count; i++)
        if (b->words[i] == RILL_NAN_WORD) return true;
    return false;
}

/* Moves the buffer's elements to the node. */
static rill_status spill(const rill_collector *c, hoard *h, const rill_worker *worker) {
    const buffer b = h->buffer;
    int64_t numbers[RILL_BATCH_MAX];
    rill_status status = RILL_OK;
    h->nan |= has_nan(&b, c->input.kind);
    for (size_t at = 0; at < b.count && !h->nan && !status; at += RILL_BATCH_MAX) {
        const rill_batch batch = {.data = numbers,
                                  .count = rill_least(b.count - at, RILL_BATCH_MAX)};
        rill_active_sort_kernels()->from_words(b.words + at, c->input.kind, 0, batch.count,
                                               numbers);
        status = rill_node_builder_add(&h->node, c->input, &batch, worker, 0);
    }
    free(b.words);
    h->buffer = (buffer){0};
    return status;
}

/* The larger the team, the sooner narrowing pays, and the less of the stream each worker has. */
static bool outgrows_buffer(const rill_collector *c, const buffer *b, const rill_run *run) {
    enum { LEAST_SHARE = 256 };
    return run && rill_team_should_narrow(run, ((const selecting *)c)->count) &&
           b->count >
               rill_narrowing_room / rill_least((uint64_t)run->team * run->team, LEAST_SHARE);
}

static rill_status accumulate(const rill_collector *c, void *state, const rill_batch *batch,
                              rill_worker *worker) {
    if (c->many) return add_keys(state, batch->data, c->input.kind, batch->count);
    hoard *const h = state;
    if (h->run) return rill_node_builder_add(&h->node, c->input, batch, worker, 0);
    const rill_status status = add_keys(state, batch->data, c->input.kind, batch->count);
    if (status || !outgrows_buffer(c, state, worker->run)) return status;
    h->run = worker->run;
    return spill(c, h, worker);
}

static rill_status combine(const rill_collector *c, void *left, void *right) {
    const buffer *const other = right;
    const rill_status status =
        other->count ? add_keys(left, other->words, RILL_I64, other->count) : RILL_OK;
    if (status || c->many) return status;
    hoard *const a = left;
    hoard *const b = right;
    if (b->run) a->run = b->run;
    a->nan |= b->nan;
    return rill_node_builder_merge(&a->node, &b->node);
}

static rill_fractions fractions_of(const rill_collector *c) {
    const selecting *const s = (const selecting *)c;
    return (rill_fractions){s->at, s->count};
}

static rill_status select_in_buffer(const rill_collector *c, const buffer *b, double *result) {
    const rill_fractions fractions = fractions_of(c);
    if (has_nan(b, c->input.kind)) {
        rill_interpolate(fractions, NULL, c->input.kind, result);
        return RILL_OK;
    }
    rill_ordinals ordinals;
    const rill_status status = rill_ordinals_of(fractions, b->count, &ordinals);
    if (!status) {
        rill_select_words(b->words, b->count, ordinals.places, ordinals.count);
        for (size_t i = 0; i < ordinals.count; i++) ordinals.keys[i] = b->words[ordinals.places[i]];
        rill_interpolate(fractions, &ordinals, c->input.kind, result);
    }
    rill_ordinals_free(&ordinals);
    return status;
}

static rill_status narrow_node(const rill_collector *c, rill_run *run, rill_node *node,
                               double *result) {
    rill_source *const source = rill_node_source(node);
    if (!source) return RILL_ERR_NO_MEMORY;
    rill_segment all = rill_segment_of(source);
    all.internal = true;
    const rill_status status = rill_narrow(run, &all, "narrowing", fractions_of(c), result);
    rill_source_free(source);
    return status;
}

static rill_status finish(const rill_collector *c, void *state, void *result) {
    hoard *const h = state;
    if (c->many || !h->run) return select_in_buffer(c, state, result);
    rill_node *node = NULL;
    rill_status status = spill(c, h, rill_run_worker(h->run, 0));
    if (!status) status = rill_node_builder_finish(&h->node, c->input, &node);
    if (!status && h->nan) rill_interpolate(fractions_of(c), NULL, c->input.kind, result);
    if (!status && !h->nan) status = narrow_node(c, h->run, node, result);
    rill_node_free(node);
    return status;
}

static void destroy(const rill_collector *c, void *state) {
    free(((buffer *)state)->words);
    if (!c->many) rill_node_builder_free(&((hoard *)state)->node);
}

static rill_status check_fractions(const double *at, size_t count) {
    if (!count) return rill_fail(RILL_ERR_ARGUMENT, "there are no fractions");
    if (!at) return rill_fail(RILL_ERR_ARGUMENT, "the fractions are null");
    if (count > RILL_MAX_QUANTILES)
        return rill_fail(RILL_ERR_LIMIT, "%zu quantiles are more than the limit of %zu", count,
                         RILL_MAX_QUANTILES);
    for (size_t i = 0; i < count; i++)
        if (isnan(at[i]) || at[i] < 0 || at[i] > 1)
            return rill_fail(RILL_ERR_ARGUMENT, "the fraction %.17g is not from 0 to 1", at[i]);
    return RILL_OK;
}

rill_collector *rill_selecting_quantiles(const double *at, size_t count) {
    static const rill_collector_ops ops = {.name = "selecting_quantiles",
                                           .bind = bind,
                                           .accumulate = accumulate,
                                           .combine = combine,
                                           .finish = finish,
                                           .destroy = destroy};
    rill_status status;
    RILL_IN_DEFAULT_FPENV(status = check_fractions(at, count));
    if (status) return rill_collector_named(rill_collector_failed(status), ops.name);
    selecting *const s = rill_collector_new(sizeof *s + count * sizeof *at, &ops);
    if (!s) return rill_collector_no_memory();
    s->count = count;
    memcpy(s->at, at, count * sizeof *at);
    return &s->base;
}

rill_collector *rill_selecting_median(void) {
    return rill_collector_named(rill_selecting_quantiles(&(double){0.5}, 1), "selecting_median");
}
