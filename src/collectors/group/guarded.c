#include "collectors/group/guarded.h"

typedef struct delivery {
    const rill_collector *down;
    rill_worker *worker;
    uint32_t ids[RILL_BATCH_MAX];
    void *states[RILL_BATCH_MAX]; /* by element */
} delivery;

static rill_status deliver(void *context, uint32_t id, const rill_batch *portion,
                           const uint16_t *picks) {
    const delivery *const d = context;
    (void)id;
    return d->down->ops->accumulate(d->down, d->states[picks[0]], portion, d->worker);
}

/* After a failure the table starts afresh, so that earlier elements can still fail. */
static rill_status add_under_lock(const rill_group_form *form, rill_guarded to,
                                  const rill_arriving_keys *in, const rill_batch *batch,
                                  rill_worker *worker) {
    (void)pthread_mutex_lock(to.lock);
    const rill_status status = rill_group_table_add(form, to.table, in, batch, worker);
    if (status) rill_group_table_free(form, to.table);
    (void)pthread_mutex_unlock(to.lock);
    return status;
}

/* The worker that broke the table fails the run, but a failure that comes earlier in the stream is
 * the one reported, so the others must not make one up. */
rill_status rill_add_concurrently(const rill_group_form *form, rill_guarded to,
                                  const rill_arriving_keys *in, const rill_batch *batch,
                                  rill_worker *worker) {
    if (form->slots.down->merging != RILL_MERGE_SHARED)
        return add_under_lock(form, to, in, batch, worker);
    rill_scratch *const scratch = rill_scratch_borrow(worker, 1, RILL_TYPE(delivery));
    if (!scratch) return RILL_ERR_NO_MEMORY;
    delivery *const d = scratch->data;
    d->down = form->slots.down;
    d->worker = worker;
    rill_status status = RILL_OK;
    (void)pthread_mutex_lock(to.lock);
    if (!*to.broken)
        status = rill_group_table_number(form, to.table, in, worker->arena.domain, d->ids);
    const bool found = !status && !*to.broken;
    *to.broken = !found;
    for (size_t i = 0; found && i < in->count; i++)
        d->states[i] = rill_slot_state(&form->slots, to.table->states, d->ids[i]);
    (void)pthread_mutex_unlock(to.lock);
    if (found) status = rill_split(d->down, batch, d->ids, worker, deliver, d);
    rill_scratch_return(worker, scratch);
    return status;
}
