/* Both the state and the result are structs with a member for each branch. */
#include "base/arith.h"
#include "base/error.h"
#include "base/memory.h"
#include "pipeline/collector.h"
#include "saved/codec.h"

#include <rill/collectors.h>

#include <string.h>

typedef struct branch {
    rill_collector *c;
    size_t state_offset;
    size_t result_offset;
} branch;

typedef struct tee {
    rill_collector base;
    rill_collector_ops ops; /* without `scatter` unless every branch has it */
    size_t count;
    branch branches[];
} tee;

/* Adds a member to a struct as a C compiler would, and returns its offset. */
static size_t add_member(rill_type *whole, rill_type member) {
    const size_t offset = rill_round_up(whole->size, member.align);
    whole->size = offset + member.size;
    whole->align = (uint32_t)rill_most(whole->align, member.align);
    return offset;
}

static rill_status bind(rill_collector *c) {
    tee *const t = (tee *)c;
    c->plain_result = true;
    for (branch *b = t->branches; b < t->branches + t->count; b++) {
        const rill_status status = rill_collector_bind_child(c, b->c, NULL);
        if (status) return status;
        b->state_offset = add_member(&c->state, b->c->state);
        b->result_offset = add_member(&c->result, b->c->result);
        if (!b->c->ops->scatter) t->ops.scatter = NULL;
        c->plain_result &= !rill_result_owns_memory(b->c);
    }
    c->state.size = rill_round_up(c->state.size, c->state.align);
    c->result.size = rill_round_up(c->result.size, c->result.align);
    return RILL_OK;
}

static void destroy_first(const tee *t, size_t count, char *state) {
    for (size_t i = 0; i < count; i++)
        rill_state_destroy(t->branches[i].c, state + t->branches[i].state_offset);
}

static void release_first(const tee *t, size_t count, char *result) {
    for (size_t i = 0; i < count; i++)
        rill_result_release(t->branches[i].c, result + t->branches[i].result_offset);
}

static rill_status named(const branch *b, rill_status status) {
    return status ? rill_fail_within(status, "%s", b->c->name) : RILL_OK;
}

static rill_status supply(const rill_collector *c, void *state) {
    const tee *const t = (const tee *)c;
    for (size_t i = 0; i < t->count; i++) {
        const branch *const b = &t->branches[i];
        const rill_status status =
            named(b, rill_state_supply(b->c, (char *)state + b->state_offset));
        if (!status) continue;
        destroy_first(t, i, state);
        return status;
    }
    return RILL_OK;
}

static rill_status scatter(const rill_collector *c, void *states, size_t stride,
                           const uint32_t *ids, const rill_batch *batch, rill_worker *worker) {
    const tee *const t = (const tee *)c;
    rill_status status = RILL_OK;
    for (const branch *b = t->branches; b < t->branches + t->count && !status; b++) {
        char *const own = (char *)states + b->state_offset;
        status = named(b, ids ? rill_scatter_to(b->c, own, stride, ids, batch, worker)
                              : b->c->ops->accumulate(b->c, own, batch, worker));
    }
    return status;
}

static rill_status accumulate(const rill_collector *c, void *state, const rill_batch *batch,
                              rill_worker *worker) {
    return scatter(c, state, 0, NULL, batch, worker);
}

static rill_branch branch_at(const rill_collector *c, size_t i) {
    const tee *const t = (const tee *)c;
    if (i == t->count) return (rill_branch){0};
    return (rill_branch){t->branches[i].c, t->branches[i].state_offset, false};
}

static rill_status combine(const rill_collector *c, void *left, void *right) {
    const tee *const t = (const tee *)c;
    rill_status status = RILL_OK;
    for (const branch *b = t->branches; b < t->branches + t->count && !status; b++)
        status = named(b, b->c->ops->combine(b->c, (char *)left + b->state_offset,
                                             (char *)right + b->state_offset));
    return status;
}

/* Into a copy first, since a later branch may fail. Its padding is zero. */
static rill_status finish(const rill_collector *c, void *state, void *result) {
    const tee *const t = (const tee *)c;
    char *const copy = rill_malloc_aligned(1, c->result.size, c->result.align);
    if (!copy) return RILL_ERR_NO_MEMORY;
    memset(copy, 0, c->result.size);
    rill_status status = RILL_OK;
    for (size_t i = 0; i < t->count && !status; i++) {
        const branch *const b = &t->branches[i];
        status = named(
            b, b->c->ops->finish(b->c, (char *)state + b->state_offset, copy + b->result_offset));
        if (status) release_first(t, i, copy);
    }
    if (!status) memcpy(result, copy, c->result.size);
    free(copy);
    return status;
}

static void destroy(const rill_collector *c, void *state) {
    destroy_first((const tee *)c, ((const tee *)c)->count, state);
}

static void release(const rill_collector *c, void *result) {
    release_first((const tee *)c, ((const tee *)c)->count, result);
}

static void save(const rill_collector *c, void *state, rill_encoder *out) {
    const tee *const t = (const tee *)c;
    rill_put_u64(out, t->count);
    for (const branch *b = t->branches; b < t->branches + t->count; b++)
        rill_state_save(b->c, (char *)state + b->state_offset, out);
}

static void load(const rill_collector *c, void *state, rill_decoder *in) {
    const tee *const t = (const tee *)c;
    (void)rill_decoder_require(in, rill_get_u64(in) == t->count, "was made by another collector");
    for (const branch *b = t->branches; b < t->branches + t->count; b++)
        rill_state_load(b->c, (char *)state + b->state_offset, in);
}

static void dispose(rill_collector *c) {
    const tee *const t = (const tee *)c;
    for (size_t i = 0; i < t->count; i++) rill_collector_free(t->branches[i].c);
}

rill_collector *rill_teeing(rill_collector *const *collectors, size_t n) {
    static const rill_collector_ops ops = {.name = "teeing",
                                           .bind = bind,
                                           .supply = supply,
                                           .accumulate = accumulate,
                                           .scatter = scatter,
                                           .branch = branch_at,
                                           .combine = combine,
                                           .save = save,
                                           .load = load,
                                           .finish = finish,
                                           .destroy = destroy,
                                           .release = release,
                                           .dispose = dispose};
    if (!n || !collectors || n > RILL_MAX_BRANCHES) {
        const rill_status status =
            rill_fail(n > RILL_MAX_BRANCHES ? RILL_ERR_LIMIT : RILL_ERR_ARGUMENT,
                      "it takes an array of 1 to %d collectors, not %s of %zu", RILL_MAX_BRANCHES,
                      collectors ? "one" : "a null one", n);
        return rill_collector_named(rill_collector_failed(status), ops.name);
    }
    tee *const t = rill_collector_new(sizeof *t + n * sizeof(branch), &ops);
    if (!t) {
        for (size_t i = 0; i < n; i++) rill_collector_free(collectors[i]);
        return rill_collector_no_memory();
    }
    t->ops = ops;
    t->base.ops = &t->ops;
    t->count = n;
    for (size_t i = 0; i < n; i++) t->branches[i].c = collectors[i];
    return &t->base;
}
