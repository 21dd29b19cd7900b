#include "pipeline/chain.h"
#include "tests/property/functions.h"
#include "tests/property/kernels.h"
#include "tests/property/model.h"
#include "tests/property/runner.h"

#include <stdlib.h>
#include <string.h>

static void digest_all(const kernels *k, const void *elements, size_t n, outcome *out) {
    for (size_t i = 0; i < n; i++) digest(out, k->load(elements, i));
}

static rill_status to_array(rill_stream *s, const kernels *k, outcome *out) {
    rill_array array = {0};
    const rill_status status = rill_to_array(s, &array);
    digest_all(k, array.data, array.count, out);
    rill_array_free(&array);
    return status;
}

static rill_status to_node(rill_stream *s, const kernels *k, outcome *out) {
    rill_node *node;
    const rill_status status = rill_to_node(s, &node);
    if (status) return status;
    rill_stream again = rill_of_node(node);
    rill_node_free(node);
    return to_array(&again, k, out);
}

static rill_status copy_into(rill_stream *s, const kernels *k, outcome *out) {
    void *const buffer = malloc(LONGEST_LIST * k->type.size);
    size_t count = 0;
    const rill_status status = rill_copy_into(s, buffer, LONGEST_LIST, k->type, &count);
    if (!status) digest_all(k, buffer, count, out);
    free(buffer);
    return status;
}

static rill_status for_each(rill_stream *s, const kernels *k, bool ordered, outcome *out) {
    tally t = {0};
    tally *const ctx = &t;
    const rill_status status = ordered ? rill_for_each_ordered(s, k->add_in_order, &ctx)
                                       : rill_for_each(s, k->add_up, &ctx);
    *out = ordered ? t.ordered : (outcome){t.count, t.sum};
    return status;
}

static rill_status iterate(rill_stream *s, const kernels *k, outcome *out) {
    rill_iterator *it;
    rill_status status = rill_to_iterator(s, &it);
    for (bool found = true; found && !status;) {
        slot x;
        status = rill_iterator_next(it, &x, k->type.size, &found);
        if (!status) digest_all(k, &x, found, out);
    }
    rill_iterator_free(it);
    return status;
}

/* Splits the piece `depth` times over, reads the parts in order, and frees them. */
static rill_status read_pieces(rill_spliterator *sp, int depth, const kernels *k, tally *t) {
    rill_status status = RILL_OK;
    while (depth-- && !status) {
        rill_spliterator *prefix = NULL;
        status = rill_spliterator_try_split(sp, &prefix);
        if (!status && prefix) status = read_pieces(prefix, depth, k, t);
    }
    if (!status) status = rill_spliterator_for_each_remaining(sp, k->add_in_order, &t);
    rill_spliterator_free(sp);
    return status;
}

static rill_status split(rill_stream *s, const kernels *k, outcome *out) {
    rill_spliterator *sp;
    tally t = {0};
    rill_status status = rill_to_spliterator(s, &sp);
    if (!status) status = read_pieces(sp, 3, k, &t);
    *out = t.ordered;
    return status;
}

static rill_status accumulate(const void *ctx, void *state, const rill_batch *batch,
                              void *running) {
    const recipe *const r = ctx;
    partial *const p = state;
    (void)running;
    for (size_t i = 0; i < batch->count; i++) {
        const uint64_t at = r->terminal == POSITIONS ? rill_batch_position(batch, i) : 0;
        digest(&p->outcome,
               kernels_for(r->flows->last_type)->load(batch->data, i) + (int64_t)(at << 38));
        p->factor = (p->factor ? p->factor : 1) * DIGEST_FACTOR;
    }
    return RILL_OK;
}

RILL_COMBINER(join_digests, partial, left, right) {
    if (!right->factor) return;
    left->outcome.count += right->outcome.count;
    left->outcome.value = left->outcome.value * right->factor + right->outcome.value;
    left->factor = (left->factor ? left->factor : 1) * right->factor;
}

static rill_status collect(rill_stream *s, const recipe *r, const kernels *k, outcome *out) {
    const rill_accumulator accumulator = {.struct_size = sizeof accumulator,
                                          .input = k->type,
                                          .output = RILL_TYPE_INIT(partial),
                                          .batch = {accumulate}};
    const rill_collector_def def = {.struct_size = sizeof def,
                                    .characteristics =
                                        r->terminal == POSITIONS ? RILL_POSITIONS : 0,
                                    .accumulator = &accumulator,
                                    .combiner = join_digests};
    partial p = {0};
    const rill_status status = rill_collect(s, rill_collector_of(&def, r), &p, sizeof p);
    *out = p.outcome;
    return status;
}

/* Far from associative, so that any change of grouping shows. */
RILL_REDUCER(blend, double, a, b) {
    return a * 0.999 - b;
}

static rill_status one_value(rill_stream *s, const recipe *r, const kernels *k, int64_t *value) {
    const size_t size = k->type.size;
    slot x = {0}, seed;
    double sum = 0;
    bool yes = false;
    rill_status status;
    k->store(&seed, 0, r->with.a);
    switch (r->terminal) {
    case SUM: status = rill_sum_f64(s, &sum); break;
    case MINIMUM: status = rill_min(s, &x, size); break;
    case MAXIMUM: status = rill_max(s, &x, size); break;
    case REDUCE:
        status = rill_reduce(s, k->compose, NULL, r->with.a % 2 ? &seed : NULL, &x, size);
        break;
    case FIND_FIRST: status = rill_find_first(s, &x, size); break;
    case FIND_ANY: status = rill_find_any(s, &x, size); break;
    case ANY_MATCH: status = rill_any_match(s, k->passes, &r->with, &yes); break;
    case ALL_MATCH: status = rill_all_match(s, k->passes, &r->with, &yes); break;
    case NONE_MATCH: status = rill_none_match(s, k->passes, &r->with, &yes); break;
    default:
        status = rill_reduce(rill_map(s, k->to_inexact, NULL), blend, NULL, NULL, &sum, sizeof sum);
        memcpy(value, &sum, sizeof sum);
        return status;
    }
    const bool matches = r->terminal >= ANY_MATCH && r->terminal <= NONE_MATCH;
    *value = matches ? yes : r->terminal == SUM ? (int64_t)sum : k->load(&x, 0);
    return status;
}

static rill_status finish(rill_stream *s, const recipe *r, outcome *out) {
    const kernels *const k = kernels_for(r->flows->last_type);
    switch (r->terminal) {
    case TO_ARRAY: return to_array(s, k, out);
    case TO_NODE: return to_node(s, k, out);
    case COPY_INTO: return copy_into(s, k, out);
    case FOR_EACH: return for_each(s, k, false, out);
    case FOR_EACH_ORDERED: return for_each(s, k, true, out);
    case TO_ITERATOR: return iterate(s, k, out);
    case TO_SPLITERATOR: return split(s, k, out);
    case COUNT: return rill_count(s, &out->count);
    case COLLECT:
    case POSITIONS: return collect(s, r, k, out);
    default: break;
    }
    int64_t value;
    const rill_status status = one_value(s, r, k, &value);
    if (!status) *out = (outcome){1, (uint64_t)value};
    return status == RILL_ERR_EMPTY ? RILL_OK : status;
}

rill_status run_recipe(const recipe *r, run_mode mode, outcome *out) {
    *out = (outcome){0};
    /* Without a cap nothing shared is written, so threads may run recipes at once. */
    if (mode.batch_cap) rill_batch_cap = mode.batch_cap;
    rill_stream s = stream_of_flow(r->flows, OUTERMOST);
    if (mode.threads) rill_threads(&s, mode.threads);
    if (mode.team) rill_team(&s);
    if (mode.grain) rill_grain(&s, mode.grain);
    const rill_status status = finish(&s, r, out);
    if (mode.batch_cap) rill_batch_cap = 0;
    return status;
}
