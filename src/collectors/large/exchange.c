#include "collectors/large/exchange.h"

#include "collectors/large/lane.h"
#include "collectors/spans.h"

struct rill_exchange {
    rill_partitions partitions;
    rill_sharing *sharing;
    rill_exchange *next;
    uint64_t side;
    rill_run *run;
    rill_pages pages; /* that it is in, with the partitions' `domains` at their end */
    bool large;       /* once settled: it is worth a fork */
    rill_lane lanes[];
};

void rill_sharing_bind(rill_sharing *s, const rill_addressing *addressing) {
    s->addressing = addressing;
    s->shared_form = s->form;
    s->shared_form.scattered = true;
    rill_deferral_plan(&s->deferral, &s->form);
}

static void free_exchange(rill_exchange *x) {
    const rill_sharing *const s = x->sharing;
    for (uint32_t i = 0; i < x->partitions.team; i++)
        rill_group_table_free(&s->form, &x->lanes[i].own);
    for (rill_group_table *t = x->partitions.tables; t < x->partitions.tables + RILL_PARTITIONS;
         t++)
        if (t->capacity || t->index.room) rill_group_table_free(&s->shared_form, t);
    rill_pages pages = x->pages;
    rill_pages_give(&pages);
}

void rill_sharing_end(rill_sharing *s) {
    for (rill_exchange *x; (x = s->exchanges); free_exchange(x)) s->exchanges = x->next;
}

static rill_status new_exchange(rill_sharing *s, const rill_worker *worker, rill_exchange **out) {
    const uint32_t team = worker->run->team;
    rill_pages pages;
    const rill_status status =
        rill_pages_take(&pages, sizeof **out + team * (sizeof(rill_lane) + sizeof(_Atomic int32_t)),
                        _Alignof(rill_exchange), RILL_NO_DOMAIN);
    if (status) return status;
    rill_exchange *const x = *out = memset(pages.data, 0, pages.bytes);
    rill_partitions_open(&x->partitions, s, team, (void *)(x->lanes + team));
    x->sharing = s;
    x->side = worker->side;
    x->run = worker->run;
    x->pages = pages;
    return RILL_OK;
}

static rill_exchange *find(rill_exchange *list, uint64_t side) {
    while (list && list->side != side) list = list->next;
    return list;
}

static rill_status find_or_open(rill_sharing *s, const rill_worker *worker, rill_exchange **out) {
    rill_exchange *fresh = NULL;
    for (rill_exchange *head = s->exchanges; !(*out = find(head, worker->side));) {
        const rill_status status = fresh ? RILL_OK : new_exchange(s, worker, &fresh);
        if (status) return status;
        fresh->next = head;
        if (!atomic_compare_exchange_strong(&s->exchanges, &head, fresh)) continue;
        *out = fresh;
        return RILL_OK;
    }
    if (fresh) free_exchange(fresh);
    return RILL_OK;
}

bool rill_may_keep_apart(const rill_sharing *s, rill_group_table *t, const rill_worker *worker) {
    const rill_exchange *const x = find(s->exchanges, worker->side);
    return !(x && x->partitions.posting) && rill_table_may_grow(s, t, worker->run->team, 0);
}

rill_status rill_exchange_join(const rill_sharing *s, rill_exchange *_Atomic *x,
                               rill_group_table *own, rill_worker *worker) {
    if (*x) return RILL_OK;
    rill_exchange *found;
    /* A running collector changes in nothing but its list of exchanges. */
    const rill_status status = find_or_open((rill_sharing *)s, worker, &found);
    if (status) return status;
    *x = found;
    if (!own || !own->count) return RILL_OK;
    return rill_lane_spill(&found->partitions, found->lanes + worker->number, own, worker);
}

rill_status rill_exchange_add(rill_exchange *x, const rill_arriving_keys *in,
                              const rill_batch *batch, rill_worker *worker) {
    if (x->sharing->guarded) return rill_partitions_add(&x->partitions, in, batch, worker);
    return rill_lane_add(&x->partitions, x->lanes + worker->number, in, batch, worker);
}

rill_group_table *rill_exchange_lock(rill_exchange *x, size_t k) {
    (void)pthread_mutex_lock(&x->partitions.each[k].table_lock);
    return x->partitions.tables + k;
}

void rill_exchange_unlock(rill_exchange *x, size_t k) {
    (void)pthread_mutex_unlock(&x->partitions.each[k].table_lock);
}

/* Calls `body` for each index, on the whole team if the exchange is large. */
static rill_status for_each(rill_exchange *x, size_t n, rill_each_fn *body, void *context) {
    if (x->large) return rill_parallel_for(x->run, n, body, context);
    rill_status status = RILL_OK;
    for (size_t i = 0; i < n && !status; i++) status = body(context, 0, i);
    return status;
}

typedef struct settling {
    rill_exchange *x;
    rill_group_table *rest;
} settling;

static rill_status spill_share(rill_exchange *x, const rill_group_table *t, uint64_t share,
                               uint64_t shares, rill_worker *worker) {
    const size_t length = rill_most(rill_divide_up(t->count, shares), RILL_SPAN / 2);
    const size_t begin = share * length;
    if (begin >= t->count) return RILL_OK;
    return rill_partitions_spill(&x->partitions, t, begin, rill_least(begin + length, t->count),
                                 worker);
}

static rill_status empty_lane(void *context, uint32_t number, uint64_t i) {
    const settling *const s = context;
    rill_exchange *const x = s->x;
    rill_lane *const lane = x->lanes + i;
    rill_worker *const worker = rill_run_worker(x->run, number);
    rill_status status = rill_lane_empty(&x->partitions, lane, worker);
    if (!status && s->rest) status = spill_share(x, s->rest, i, x->partitions.team, worker);
    return status;
}

static rill_status drain(void *context, uint32_t worker, uint64_t k) {
    rill_exchange *const x = context;
    return rill_partitions_drain(&x->partitions, k, rill_run_worker(x->run, worker));
}

rill_status rill_exchange_settle(rill_exchange *x, rill_group_table *rest, rill_group_tables *out) {
    size_t groups = rest ? rest->count : 0;
    for (uint32_t i = 0; i < x->partitions.team; i++) groups += x->lanes[i].own.count;
    for (size_t k = 0; k < RILL_PARTITIONS; k++) groups += x->partitions.tables[k].count;
    x->large = x->partitions.posting || groups >= RILL_SPAN;
    *out = (rill_group_tables){x->partitions.tables, rill_partitions_used(&x->partitions), x->run};
    if (rest) rest->raided = true;
    const rill_status status = for_each(x, x->partitions.team, empty_lane, &(settling){x, rest});
    return status || !x->partitions.posting ? status : for_each(x, RILL_PARTITIONS, drain, x);
}

static rill_status free_table(void *context, uint32_t worker, uint64_t k) {
    rill_exchange *const x = context;
    (void)worker;
    rill_group_table_free(&x->sharing->shared_form, x->partitions.tables + k);
    return RILL_OK;
}

void rill_exchange_close(rill_exchange *_Atomic *pointer) {
    rill_exchange *const x = *pointer;
    if (!x) return;
    *pointer = NULL;
    rill_exchange *before = x->sharing->exchanges;
    if (before == x) {
        x->sharing->exchanges = x->next;
    } else {
        while (before->next != x) before = before->next;
        before->next = x->next;
    }
    /* If the fork fails, they are freed below. */
    if (x->large) (void)rill_parallel_for(x->run, RILL_PARTITIONS, free_table, x);
    free_exchange(x);
}
