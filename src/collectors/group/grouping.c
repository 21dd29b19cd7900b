/* Grouping by a key. A state is a table, or if workers share it, a pointer to locked tables that
 * divide the keys by hash. */
#include "base/type.h"
#include "collectors/group/result.h"
#include "pipeline/kernel.h"

#include <pthread.h>

enum { STRIPES = 16 };

_Static_assert(STRIPES <= 1 << RILL_HASH_SPARE_BITS, "an index ignores the bits of the stripe");

typedef struct grouping {
    rill_collector base;
    rill_kernel key; /* zeroed if elements are their own keys */
    rill_group_form form;
    bool concurrent;
} grouping;

typedef struct stripe {
    _Alignas(RILL_CACHE_LINE) pthread_mutex_t lock;
    bool broken; /* a failure has left the table unfit for other workers */
    rill_group_table table;
} stripe;

/* A run stays on one thread, so this rises through it, whichever tables its elements reach. */
static _Thread_local uint64_t ticks;

static const rill_group_form *form_of(const rill_collector *c) {
    return &((const grouping *)c)->form;
}

static rill_status make_keys(const grouping *g, rill_scratch *scratch, rill_keyed_batch *in) {
    const size_t n = in->batch->count;
    if (g->key.batch) {
        if (!scratch) return RILL_ERR_NO_MEMORY;
        void *const keys = scratch->data;
        const rill_status status =
            ((rill_mapper_fn *)g->key.batch)(g->key.context, in->batch->data, n, keys);
        if (status) return status;
        in->keys = keys;
    }
    for (size_t i = 0; g->form.key.text && i < n; i++)
        if (!((const char *const *)in->keys)[i])
            return rill_fail(RILL_ERR_ARGUMENT, "a key's text is null");
    return RILL_OK;
}

typedef struct sharing {
    const rill_group_form *form;
    stripe *stripes;
    const rill_keyed_batch *whole;
    void *keys; /* room for a part's */
    rill_worker *worker;
} sharing;

/* The worker that broke a stripe fails the run, but a failure that comes earlier in the stream is
 * the one reported, so the others must not make one up. */
static rill_status add_to_stripe(void *context, uint32_t id, const rill_batch *part,
                                 const uint16_t *picks) {
    const sharing *const s = context;
    stripe *const mine = s->stripes + id;
    const rill_keyed_batch in = {part, s->keys, s->whole->first, picks};
    rill_pick(s->keys, s->whole->keys, s->form->key.type.size, picks, part->count);
    (void)pthread_mutex_lock(&mine->lock);
    const rill_status status =
        mine->broken ? RILL_OK : rill_group_table_add(s->form, &mine->table, &in, s->worker);
    mine->broken |= status != RILL_OK;
    (void)pthread_mutex_unlock(&mine->lock);
    return status;
}

/* Not inlined, so that only the outermost grouping has its arrays on the stack. */
static __attribute__((noinline)) rill_status add_shared(const rill_collector *c, stripe *stripes,
                                                        const rill_keyed_batch *in,
                                                        rill_worker *worker) {
    const rill_group_form *const form = form_of(c);
    const size_t n = in->batch->count;
    uint64_t hashes[RILL_BATCH_MAX];
    uint32_t ids[RILL_BATCH_MAX];
    rill_scratch *const scratch = rill_scratch_borrow(worker, n, form->key.type);
    if (!scratch) return RILL_ERR_NO_MEMORY;
    sharing s = {form, stripes, in, scratch->data, worker};
    rill_keys_hash(form->key, in->keys, n, hashes);
    for (size_t i = 0; i < n; i++) ids[i] = hashes[i] % STRIPES;
    const rill_status status = rill_split(c, in->batch, ids, worker, add_to_stripe, &s);
    rill_scratch_return(worker, scratch);
    return status;
}

static rill_status accumulate(const rill_collector *c, void *state, const rill_batch *batch,
                              rill_worker *worker) {
    rill_keyed_batch in = {batch, batch->data, {worker->origin, ticks}, NULL};
    const grouping *const g = (const grouping *)c;
    rill_scratch *const scratch =
        g->key.batch ? rill_scratch_borrow(worker, batch->count, g->key.output) : NULL;
    ticks += batch->count;
    rill_status status = make_keys(g, scratch, &in);
    if (!status)
        status = c->merging == RILL_MERGE_SHARED
                     ? add_shared(c, *(stripe **)state, &in, worker)
                     : rill_group_table_add(form_of(c), state, &in, worker);
    rill_scratch_return(worker, scratch);
    return status;
}

static rill_status supply(const rill_collector *c, void *state) {
    if (c->merging != RILL_MERGE_SHARED) return RILL_OK;
    stripe *const stripes = rill_malloc_aligned(STRIPES, sizeof(stripe), _Alignof(stripe));
    if (!stripes) return RILL_ERR_NO_MEMORY;
    for (size_t i = 0; i < STRIPES; i++) stripes[i] = (stripe){.lock = PTHREAD_MUTEX_INITIALIZER};
    *(stripe **)state = stripes;
    return RILL_OK;
}

static size_t table_count(const rill_collector *c) {
    return c->merging == RILL_MERGE_SHARED ? STRIPES : 1;
}

static rill_group_table *table_at(const rill_collector *c, void *state, size_t i) {
    return c->merging == RILL_MERGE_SHARED ? &(*(stripe **)state)[i].table : state;
}

static rill_status combine(const rill_collector *c, void *left, void *right) {
    rill_status status = RILL_OK;
    for (size_t i = 0; i < table_count(c) && !status; i++)
        status = rill_group_table_merge(form_of(c), table_at(c, left, i), table_at(c, right, i));
    return status;
}

/* Leaves every group in the first table. */
static rill_status gather(const rill_collector *c, void *state) {
    for (size_t i = 1; i < table_count(c); i++) {
        const rill_status status =
            rill_group_table_merge(form_of(c), table_at(c, state, 0), table_at(c, state, i));
        if (status) return status;
        rill_group_table_free(form_of(c), table_at(c, state, i));
    }
    return RILL_OK;
}

static rill_status finish(const rill_collector *c, void *state, void *result) {
    const rill_status status = gather(c, state);
    return status ? status : rill_groups_make(form_of(c), table_at(c, state, 0), result);
}

static void save(const rill_collector *c, void *state, rill_encoder *out) {
    out->status = gather(c, state);
    rill_group_table_save(form_of(c), table_at(c, state, 0), out);
}

static void load(const rill_collector *c, void *state, rill_decoder *in) {
    rill_group_table_load(form_of(c), table_at(c, state, 0), in);
}

static void destroy(const rill_collector *c, void *state) {
    for (size_t i = 0; i < table_count(c); i++)
        rill_group_table_free(form_of(c), table_at(c, state, i));
    if (c->merging == RILL_MERGE_SHARED) free(*(stripe **)state);
}

static rill_status bind_key(grouping *g) {
    const rill_collector *const c = &g->base;
    g->form.key.type = g->key.batch ? g->key.output : c->input;
    if (g->form.key.text && !rill_same_type(g->form.key.type, RILL_TYPE(const char *)))
        return rill_fail(RILL_ERR_TYPE, "%s takes keys of type const char * but got %s", c->name,
                         rill_describe(g->form.key.type).text);
    return g->key.batch ? rill_type_expect(c->name, g->key.input, c->input) : RILL_OK;
}

/* A concurrent downstream makes the table shared too, as its states may have no combiner. */
static rill_status bind(rill_collector *c) {
    grouping *const g = (grouping *)c;
    const bool nested = c->many;
    c->many = true; /* which the downstream inherits */
    c->signature = rill_kernel_signature(&g->key);
    rill_status status = bind_key(g);
    if (!status) status = rill_slots_bind(&g->form.slots, c);
    c->many = nested;
    if (status) return status;
    if (g->concurrent && !nested && c->merging == RILL_MERGE_ANY_ORDER && !c->sees_order)
        c->merging = RILL_MERGE_SHARED;
    c->sees_order |= !g->concurrent;
    c->state = c->merging == RILL_MERGE_SHARED ? RILL_TYPE(stripe *) : RILL_TYPE(rill_group_table);
    c->result = RILL_TYPE(rill_groups);
    return RILL_OK;
}

static void dispose(rill_collector *c) {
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
    g->form.key.text = v == TEXT;
    g->form.slots.down = downstream;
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
