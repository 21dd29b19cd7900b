#include "collectors/large/partitions.h"

enum {
    /* An inbox is due when it is this many times smaller than its table. */
    TABLE_TO_INBOX = 2,
    /* At this many times that size any worker empties it, and waits to if it must. */
    OVERDUE = 2,
    LOOKAHEAD = 2, /* partitions between a prefetch and its use */
    SPILL_AT_ONCE = 4096
};

void rill_partitions_open(rill_partitions *ps, const rill_sharing *s, uint32_t team,
                          _Atomic int32_t *domains) {
    memset(ps, 0, sizeof *ps);
    for (size_t k = 0; k < RILL_PARTITIONS; k++)
        ps->each[k].inbox_lock = ps->each[k].table_lock =
            (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    for (uint32_t i = 0; i < team; i++) atomic_init(domains + i, RILL_NO_DOMAIN);
    ps->sharing = s;
    ps->team = team;
    ps->domains = domains;
}

/* Domains are read and written relaxed, as a stale one only misplaces some work. */
void rill_partitions_meet(rill_partitions *ps, const rill_worker *worker) {
    _Atomic int32_t *const known = ps->domains + worker->number;
    if (atomic_load_explicit(known, memory_order_relaxed) != worker->arena.domain)
        atomic_store_explicit(known, worker->arena.domain, memory_order_relaxed);
}

/* A partition whose worker has not been met is at home anywhere. */
static int32_t home_of(const rill_partitions *ps, size_t k, const rill_worker *worker) {
    const int32_t home =
        atomic_load_explicit(ps->domains + k * ps->team / RILL_PARTITIONS, memory_order_relaxed);
    return home == RILL_NO_DOMAIN ? worker->arena.domain : home;
}

static bool acquire(pthread_mutex_t *lock, bool wait) {
    return (wait ? pthread_mutex_lock(lock) : pthread_mutex_trylock(lock)) == 0;
}

static rill_status add_packets(rill_partitions *ps, size_t k, const rill_packet *list,
                               size_t packets, rill_worker *worker) {
    const rill_sharing *const s = ps->sharing;
    rill_group_table *const t = ps->tables + k;
    uint32_t ids[RILL_PACKET];
    rill_status status = RILL_OK;
    const bool cached = rill_group_table_warm(&s->shared_form, t, packets * RILL_PACKET);
    for (const rill_packet *p = list; p && !status; p = p->next) {
        const rill_arriving_keys keys = {p->records.columns, p->records.count, p->stretches,
                                         p->ticks};
        status = s->addressing->number(s, t, &keys, home_of(ps, k, worker), ids);
        if (status) break;
        if (!cached) rill_group_table_prefetch(&s->shared_form, t, ids, keys.count);
        status = rill_play_back(&s->deferral, &s->form.slots, t->states, ids, &p->records, worker);
    }
    return status;
}

/* Others go on filling the inbox meanwhile. A broken table's records are dropped without a failure,
 * as the worker that broke it has failed the run. */
static rill_status drain(rill_partitions *ps, size_t k, bool wait, bool all, rill_worker *worker) {
    const rill_sharing *const s = ps->sharing;
    rill_partition *const p = ps->each + k;
    if (!acquire(&p->table_lock, wait)) return RILL_OK;
    (void)pthread_mutex_lock(&p->inbox_lock);
    const bool due = all || p->inbox.full_count > p->patience;
    rill_packet *const list = due ? rill_inbox_take(&p->inbox, all) : NULL;
    const size_t packets = p->inbox.out_count;
    (void)pthread_mutex_unlock(&p->inbox_lock);
    const rill_status status = p->broken ? RILL_OK : add_packets(ps, k, list, packets, worker);
    p->broken |= status != RILL_OK;
    if (list) {
        const size_t bytes = rill_group_table_bytes(&s->shared_form, ps->tables + k);
        (void)pthread_mutex_lock(&p->inbox_lock);
        rill_inbox_give_back(&p->inbox, list);
        p->patience = bytes / (TABLE_TO_INBOX * RILL_PACKET * s->deferral.record_size);
        (void)pthread_mutex_unlock(&p->inbox_lock);
    }
    (void)pthread_mutex_unlock(&p->table_lock);
    return status;
}

rill_status rill_partitions_drain(rill_partitions *ps, size_t k, rill_worker *worker) {
    return drain(ps, k, true, true, worker);
}

/* A worker's round of the partitions for which it has items. */
typedef struct tour {
    rill_partitions *ps;
    const rill_divided *divided;
    rill_worker *worker;
    bool to_tables; /* it needs their locks, and not those of the inboxes */
    /* Gets the lock, and lets it go. */
    rill_status (*visit)(const struct tour *t, size_t k, const uint16_t *picks, size_t n);
    /* What it brings. */
    const rill_records *block;
    rill_arrival first;
    const rill_group_table *groups;
    size_t first_id;
    void *keys;   /* room for a batch of theirs */
    size_t *made; /* counts the bytes of new groups */
} tour;

/* An inbox was last written by another core, and its lock waits for each of this one's writes. */
static void prefetch_inboxes(const tour *t, const uint16_t *next, size_t count) {
    const rill_partition *const each = t->ps->each;
    const uint32_t *const starts = t->divided->starts;
    if (count > 2 * LOOKAHEAD)
        rill_fetch_to_write((uintptr_t)(each + next[2 * LOOKAHEAD]),
                            offsetof(rill_partition, table_lock));
    if (count <= LOOKAHEAD) return;
    const size_t k = next[LOOKAHEAD];
    rill_inbox_prefetch(t->ps->sharing, &each[k].inbox, starts[k + 1] - starts[k]);
}

/* Each worker starts at its own partitions, and leaves the busy ones to the end. */
static rill_status make_tour(const tour *t) {
    const rill_divided *const d = t->divided;
    const size_t own = (size_t)t->worker->number * RILL_PARTITIONS / t->ps->team;
    uint16_t left[RILL_PARTITIONS];
    size_t count = 0;
    for (size_t i = 0; i < RILL_PARTITIONS; i++) {
        const size_t k = (own + i) % RILL_PARTITIONS;
        left[count] = (uint16_t)k;
        count += d->starts[k] < d->starts[k + 1] && !d->withheld[k];
    }
    for (bool stuck = false; count;) {
        size_t busy = 0;
        for (size_t i = 0; i < count; i++) {
            const size_t k = left[i];
            if (!t->to_tables) prefetch_inboxes(t, left + i, count - i);
            rill_partition *const p = t->ps->each + k;
            if (!acquire(t->to_tables ? &p->table_lock : &p->inbox_lock, stuck && !i)) {
                left[busy++] = (uint16_t)k;
                continue;
            }
            const rill_status status =
                t->visit(t, k, d->picks + d->starts[k], d->starts[k + 1] - d->starts[k]);
            if (status) return status;
        }
        stuck = busy == count;
        count = busy;
    }
    return RILL_OK;
}

static rill_status post(const tour *t, size_t k, const uint16_t *picks, size_t n) {
    rill_partition *const p = t->ps->each + k;
    const rill_status status = rill_inbox_add(
        t->ps->sharing, &p->inbox, (rill_piece){t->block, t->first, picks, n}, t->worker);
    const bool due = p->inbox.full_count > p->patience;
    const bool overdue = p->inbox.full_count + p->inbox.out_count >= OVERDUE * (p->patience + 1);
    (void)pthread_mutex_unlock(&p->inbox_lock);
    if (status || !due) return status;
    if (!overdue && home_of(t->ps, k, t->worker) != t->worker->arena.domain) return RILL_OK;
    return drain(t->ps, k, overdue, false, t->worker);
}

rill_status rill_partitions_post(rill_partitions *ps, const rill_records *block, rill_arrival first,
                                 const rill_divided *divided, rill_worker *worker) {
    return make_tour(&(tour){ps, divided, worker, .visit = post, .block = block, .first = first});
}

static rill_status spill(const tour *t, size_t k, const uint16_t *picks, size_t n) {
    const rill_sharing *const s = t->ps->sharing;
    const size_t size = s->form.key.type.size;
    const size_t step = rill_least(RILL_BATCH_MAX, t->groups->count);
    rill_partition *const p = t->ps->each + k;
    rill_group_table *const table = t->ps->tables + k;
    const size_t before = rill_group_table_bytes(&s->shared_form, table);
    rill_status status = RILL_OK;
    for (size_t at = 0; at < n && !p->broken; at += step) {
        const rill_spoils spoils = {t->groups, t->first_id, picks + at, rill_least(n - at, step),
                                    t->keys};
        rill_pick(t->keys, t->groups->keys + t->first_id * size, size, spoils.picks, spoils.count);
        status = s->addressing->take(s, table, &spoils, home_of(t->ps, k, t->worker));
        p->broken = status != RILL_OK;
    }
    *t->made += rill_group_table_bytes(&s->shared_form, table) - before;
    (void)pthread_mutex_unlock(&p->table_lock);
    return status;
}

typedef struct spill_room {
    rill_divided divided;
    uint16_t partitions[SPILL_AT_ONCE];
    uint16_t picks[SPILL_AT_ONCE];
} spill_room;

rill_status rill_partitions_spill(rill_partitions *ps, const rill_group_table *from, size_t begin,
                                  size_t end, rill_worker *worker) {
    const rill_sharing *const s = ps->sharing;
    const rill_type key = s->form.key.type;
    rill_scratch *const room = rill_scratch_borrow(worker, 1, RILL_TYPE(spill_room));
    rill_scratch *const keys =
        rill_scratch_borrow(worker, rill_least(RILL_BATCH_MAX, from->count), key);
    if (!room || !keys) return RILL_ERR_NO_MEMORY;
    spill_room *const r = room->data;
    r->divided = (rill_divided){.picks = r->picks};
    size_t made = 0;
    tour t = {ps,           &r->divided, worker, true, spill, .groups = from, .keys = keys->data,
              .made = &made};
    rill_status status = RILL_OK;
    for (t.first_id = begin; t.first_id < end && !status; t.first_id += SPILL_AT_ONCE) {
        const size_t n = rill_least(end - t.first_id, SPILL_AT_ONCE);
        for (size_t at = 0; at < n; at += RILL_BATCH_MAX)
            s->addressing->divide(s, from->keys + (t.first_id + at) * key.size,
                                  rill_least(n - at, RILL_BATCH_MAX), r->partitions + at);
        rill_scatter_order(r->partitions, n, RILL_PARTITIONS, r->divided.starts, r->picks);
        status = make_tour(&t);
    }
    ps->spilled += made;
    rill_scratch_return(worker, keys);
    rill_scratch_return(worker, room);
    return status;
}

typedef struct adding {
    rill_partitions *ps;
    const rill_arriving_keys *whole;
    rill_worker *worker;
    void *keys; /* room for a portion's */
    uint16_t partitions[RILL_BATCH_MAX];
    uint32_t ids[RILL_BATCH_MAX];
} adding;

static rill_status add_portion(void *context, uint32_t k, const rill_batch *portion,
                               const uint16_t *picks) {
    const adding *const a = context;
    const rill_group_form *const form = &a->ps->sharing->shared_form;
    rill_partition *const p = a->ps->each + k;
    const rill_arriving_stretch all = {a->whole->stretches->first, portion->count};
    rill_pick(a->keys, a->whole->keys, form->key.type.size, picks, portion->count);
    return rill_add_concurrently(
        form, (rill_guarded){a->ps->tables + k, &p->table_lock, &p->broken},
        &(rill_arriving_keys){a->keys, portion->count, &all, picks}, portion, a->worker);
}

rill_status rill_partitions_add(rill_partitions *ps, const rill_arriving_keys *in,
                                const rill_batch *batch, rill_worker *worker) {
    const rill_sharing *const s = ps->sharing;
    rill_scratch *const room = rill_scratch_borrow(worker, 1, RILL_TYPE(adding));
    rill_scratch *const keys = rill_scratch_borrow(worker, in->count, s->form.key.type);
    if (!room || !keys) return RILL_ERR_NO_MEMORY;
    adding *const a = room->data;
    a->ps = ps;
    a->whole = in;
    a->worker = worker;
    a->keys = keys->data;
    s->addressing->divide(s, in->keys, in->count, a->partitions);
    const uint32_t mask = (uint32_t)rill_partitions_used(ps) - 1;
    for (size_t i = 0; i < in->count; i++) a->ids[i] = a->partitions[i] & mask;
    const rill_status status =
        rill_split(s->form.slots.down, batch, a->ids, worker, add_portion, a);
    rill_scratch_return(worker, keys);
    rill_scratch_return(worker, room);
    return status;
}
