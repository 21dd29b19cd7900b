/* Grouping by a key. A state is a table. If that grows large and no order matters, its worker goes
 * over to the run's exchange. */
#include "base/type.h"
#include "collectors/group/result.h"
#include "collectors/group/saving.h"
#include "collectors/large/exchange.h"
#include "pipeline/kernel.h"

#include <pthread.h>

typedef struct grouping {
    rill_collector base;
    rill_kernel key; /* zeroed if elements are their own keys */
    rill_sharing sharing;
    bool concurrent;
} grouping;

/* One of `many` ends after the table, or if workers use it at once, after the lock. */
typedef struct groups {
    rill_group_table table;
    pthread_mutex_t lock;
    bool broken;
    rill_exchange *_Atomic exchange; /* which has the rest of the groups, or null */
    rill_run *run;                   /* that filled the table, or null */
} groups;

static const rill_group_form *form_of(const rill_collector *c) {
    return &((const grouping *)c)->sharing.form;
}

static rill_status make_keys(const grouping *g, const rill_batch *batch, rill_scratch *scratch,
                             rill_arriving_keys *in) {
    const size_t n = batch->count;
    if (g->key.batch) {
        if (!scratch) return RILL_ERR_NO_MEMORY;
        void *const keys = scratch->data;
        const rill_status status = RILL_CALL(rill_mapper_fn, &g->key, batch->data, n, keys);
        if (status) return status;
        in->keys = keys;
    }
    for (size_t i = 0; g->sharing.form.key.text && i < n; i++)
        if (!((const char *const *)in->keys)[i])
            return rill_fail(RILL_ERR_ARGUMENT, "a key's text is null");
    return RILL_OK;
}

static rill_status add(const rill_collector *c, groups *state, const rill_arriving_keys *in,
                       const rill_batch *batch, rill_worker *worker) {
    const rill_sharing *const sharing = &((const grouping *)c)->sharing;
    const rill_group_form *const form = &sharing->form;
    const bool shared = c->merging == RILL_MERGE_SHARED;
    if (c->many && shared)
        return rill_add_concurrently(
            form, (rill_guarded){&state->table, &state->lock, &state->broken}, in, batch, worker);
    if (c->many || !rill_has_company(worker))
        return rill_group_table_add(form, &state->table, in, batch, worker);
    if (!shared) state->run = worker->run;
    if (c->merging > RILL_MERGE_ANY_ORDER ||
        (!shared && !state->exchange && rill_may_keep_apart(sharing, &state->table, worker)))
        return rill_group_table_add(form, &state->table, in, batch, worker);
    const rill_status status =
        rill_exchange_join(sharing, &state->exchange, shared ? NULL : &state->table, worker);
    return status ? status : rill_exchange_add(state->exchange, in, batch, worker);
}

static rill_status accumulate(const rill_collector *c, void *state, const rill_batch *batch,
                              rill_worker *worker) {
    const grouping *const g = (const grouping *)c;
    const rill_arriving_stretch all = {rill_arrival_next(worker, batch->count), batch->count};
    rill_arriving_keys in = {batch->data, batch->count, &all, NULL};
    rill_scratch *const scratch =
        g->key.batch ? rill_scratch_borrow(worker, batch->count, g->key.output) : NULL;
    rill_status status = make_keys(g, batch, scratch, &in);
    if (!status) status = add(c, state, &in, batch, worker);
    rill_scratch_return(worker, scratch);
    return status;
}

static rill_status supply(const rill_collector *c, void *state) {
    if (c->merging == RILL_MERGE_SHARED)
        ((groups *)state)->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    return RILL_OK;
}

static rill_status combine(const rill_collector *c, void *left, void *right) {
    groups *const a = left;
    groups *const b = right;
    if (!c->many && b->exchange) a->exchange = b->exchange;
    return rill_group_table_merge(form_of(c), &a->table, &b->table);
}

static rill_status all_tables(const rill_collector *c, groups *state, rill_group_tables *out) {
    *out = (rill_group_tables){&state->table, 1, c->many ? NULL : state->run};
    if (c->many || !state->exchange) return RILL_OK;
    return rill_exchange_settle(state->exchange, &state->table, out);
}

static void close_exchange(const rill_collector *c, groups *state) {
    if (!c->many) rill_exchange_close(&state->exchange);
}

static rill_status finish(const rill_collector *c, void *state, void *result) {
    rill_group_tables tables;
    rill_status status = all_tables(c, state, &tables);
    if (!status) status = rill_groups_make(form_of(c), tables, result);
    if (!status) close_exchange(c, state);
    return status;
}

static void save(const rill_collector *c, void *state, rill_encoder *out) {
    rill_group_tables tables;
    out->status = all_tables(c, state, &tables);
    rill_groups_save(form_of(c), tables, out);
    if (!out->status) close_exchange(c, state);
}

static void load(const rill_collector *c, void *state, rill_decoder *in) {
    rill_groups_load(form_of(c), state, in);
}

static void destroy(const rill_collector *c, void *state) {
    rill_group_table_free(form_of(c), state);
}

static rill_status bind_key(grouping *g) {
    const rill_collector *const c = &g->base;
    g->sharing.form.key.type = g->key.batch ? g->key.output : c->input;
    if (g->sharing.form.key.text &&
        !rill_same_type(g->sharing.form.key.type, RILL_TYPE(const char *)))
        return rill_fail(RILL_ERR_TYPE, "%s takes keys of type const char * but got %s", c->name,
                         rill_describe(g->sharing.form.key.type).text);
    return g->key.batch ? rill_type_expect(c->name, g->key.input, c->input) : RILL_OK;
}

/* Whether a worker's own copies of a few states could take far more memory than they save time. */
static bool needs_single_states(const rill_sharing *s) {
    const rill_slots *const slots = &s->form.slots;
    return slots->down->merging == RILL_MERGE_SHARED || slots->down->state_grows ||
           rill_slot_bytes(slots) >
               (s->deferral.record_size ? RILL_BULKY_STATE : RILL_SLIGHT_STATE);
}

/* A concurrent downstream makes the table shared too, as its states may have no combiner. */
static rill_status bind(rill_collector *c) {
    grouping *const g = (grouping *)c;
    const bool nested = c->many;
    c->many = true; /* which the downstream inherits */
    c->signature = rill_kernel_signature(&g->key);
    rill_status status = bind_key(g);
    if (!status) status = rill_slots_bind(&g->sharing.form.slots, c);
    c->many = nested;
    if (status) return status;
    if (g->concurrent && !nested && c->merging == RILL_MERGE_ANY_ORDER && !c->sees_order)
        c->merging = RILL_MERGE_SHARED;
    c->sees_order |= !g->concurrent;
    c->state = RILL_TYPE(groups);
    if (nested)
        c->state.size =
            c->merging == RILL_MERGE_SHARED ? offsetof(groups, exchange) : offsetof(groups, lock);
    else
        rill_sharing_bind(&g->sharing, &rill_by_hash);
    g->sharing.guarded = c->merging == RILL_MERGE_SHARED && needs_single_states(&g->sharing);
    c->state_grows = true;
    c->result = RILL_TYPE(rill_groups);
    return RILL_OK;
}

static void dispose(rill_collector *c) {
    rill_sharing_end(&((grouping *)c)->sharing);
    rill_collector_free(form_of(c)->slots.down);
}

typedef enum variety { PLAIN, TEXT, CONCURRENT } variety;

static rill_collector *make(const char *name, variety v, const rill_key *key, const void *ctx,
                            rill_collector *downstream) {
    static const rill_collector_ops ops = {.name = "grouping_by",
                                           .bind = bind,
                                           .supply = supply,
                                           .accumulate = accumulate,
                                           .combine = combine,
                                           .save = save,
                                           .load = load,
                                           .finish = finish,
                                           .destroy = destroy,
                                           .release = rill_groups_release,
                                           .dispose = dispose};
    rill_kernel kernel = {0};
    const rill_status status =
        key ? rill_kernel_adopt(&kernel, key, ctx, RILL_TAKES_AND_MAKES) : RILL_OK;
    grouping *const g = status ? NULL : rill_collector_new(sizeof *g, &ops);
    if (!g) {
        rill_collector_free(downstream);
        return status ? rill_collector_named(rill_collector_failed(status), name)
                      : rill_collector_no_memory();
    }
    g->key = kernel;
    g->sharing.form.key.text = v == TEXT;
    g->sharing.form.slots.down = downstream;
    g->concurrent = v == CONCURRENT;
    return rill_collector_named(&g->base, name);
}

rill_collector *rill_grouping_by(const rill_key *key, const void *ctx, rill_collector *downstream) {
    return make("grouping_by", PLAIN, key, ctx, downstream);
}

rill_collector *rill_grouping_by_text(const rill_key *key, const void *ctx,
                                      rill_collector *downstream) {
    return make("grouping_by_text", TEXT, key, ctx, downstream);
}

rill_collector *rill_grouping_by_concurrent(const rill_key *key, const void *ctx,
                                            rill_collector *downstream) {
    return make("grouping_by_concurrent", CONCURRENT, key, ctx, downstream);
}
