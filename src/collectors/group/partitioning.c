/* A state is two of the downstream's slots: for false, and for true. */
#include "base/type.h"
#include "collectors/group/result.h"
#include "pipeline/kernel.h"
#include "saved/codec.h"

typedef struct partitioning {
    rill_collector base;
    rill_kernel predicate;
    rill_group_form form;
} partitioning;

static const rill_slots *slots_of(const rill_collector *c) {
    return &((const partitioning *)c)->form.slots;
}

static rill_status bind(rill_collector *c) {
    partitioning *const p = (partitioning *)c;
    c->signature = rill_kernel_signature(&p->predicate);
    rill_status status = rill_type_expect(c->name, p->predicate.input, c->input);
    if (!status) status = rill_slots_bind(&p->form.slots, c);
    c->state = (rill_type){RILL_RECORD, (uint32_t)p->form.slots.align, 2 * p->form.slots.stride};
    c->result = RILL_TYPE(rill_groups);
    return status;
}

static rill_status supply(const rill_collector *c, void *state) {
    rill_status status = rill_slot_supply(slots_of(c), state, 0);
    if (status) return status;
    status = rill_slot_supply(slots_of(c), state, 1);
    if (status) rill_slot_destroy(slots_of(c), state, 0);
    return status;
}

typedef struct delivery {
    const rill_slots *slots;
    void *state;
    rill_worker *worker;
} delivery;

/* The worker's `side` tells a downstream with a large state which of its two this is. */
static rill_status deliver(void *context, uint32_t id, const rill_batch *portion,
                           const uint16_t *picks) {
    const delivery *const d = context;
    const rill_collector *const down = d->slots->down;
    const uint64_t outer = d->worker->side;
    (void)picks;
    d->worker->side = 2 * outer + id;
    const rill_status status =
        down->ops->accumulate(down, rill_slot_state(d->slots, d->state, id), portion, d->worker);
    d->worker->side = outer;
    return status;
}

static rill_status accumulate(const rill_collector *c, void *state, const rill_batch *batch,
                              rill_worker *worker) {
    const rill_kernel *const k = &((const partitioning *)c)->predicate;
    uint8_t mask[RILL_BATCH_MAX + RILL_ARENA_SLACK];
    uint32_t ids[RILL_BATCH_MAX];
    const rill_status status = RILL_CALL(rill_predicate_fn, k, batch->data, batch->count, mask);
    if (status) return status;
    for (size_t i = 0; i < batch->count; i++) ids[i] = mask[i] != 0;
    if (c->many) return rill_slots_add(slots_of(c), state, ids, batch, worker);
    return rill_split(c, batch, ids, worker, deliver, &(delivery){slots_of(c), state, worker});
}

static rill_status combine(const rill_collector *c, void *left, void *right) {
    const rill_slots *const s = slots_of(c);
    rill_status status = RILL_OK;
    for (size_t i = 0; i < 2 && !status; i++)
        status = s->down->ops->combine(s->down, rill_slot_state(s, left, i),
                                       rill_slot_state(s, right, i));
    return status;
}

static rill_status finish(const rill_collector *c, void *state, void *result) {
    bool keys[] = {false, true};
    rill_group_table both = {.count = 2, .keys = (char *)keys, .states = state};
    return rill_groups_make(&((const partitioning *)c)->form, (rill_group_tables){&both, 1, NULL},
                            result);
}

static void save(const rill_collector *c, void *state, rill_encoder *out) {
    for (size_t i = 0; i < 2; i++)
        rill_state_save(slots_of(c)->down, rill_slot_state(slots_of(c), state, i), out);
}

static void load(const rill_collector *c, void *state, rill_decoder *in) {
    for (size_t i = 0; i < 2; i++)
        rill_state_load(slots_of(c)->down, rill_slot_state(slots_of(c), state, i), in);
}

static void destroy(const rill_collector *c, void *state) {
    for (size_t i = 0; i < 2; i++) rill_slot_destroy(slots_of(c), state, i);
}

static void dispose(rill_collector *c) {
    rill_collector_free(slots_of(c)->down);
}

rill_collector *rill_partitioning_by(const rill_predicate *p, const void *ctx,
                                     rill_collector *downstream) {
    static const rill_collector_ops ops = {.name = "partitioning_by",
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
    rill_kernel kernel;
    const rill_status status = rill_kernel_adopt(&kernel, p, ctx, RILL_TAKES);
    partitioning *const made = status ? NULL : rill_collector_new(sizeof *made, &ops);
    if (!made) {
        rill_collector_free(downstream);
        return status ? rill_collector_named(rill_collector_failed(status), ops.name)
                      : rill_collector_no_memory();
    }
    made->predicate = kernel;
    made->form =
        (rill_group_form){.key = {.type = RILL_TYPE_INIT(bool)}, .slots = {.down = downstream}};
    return &made->base;
}
