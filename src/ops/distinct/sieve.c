/* Sifting has three parallel steps: each lot groups its hashes by partition; each partition meets
 * its share of every lot in order, and marks what is new; each lot copies its marked elements. */
#include "ops/distinct/sieve.h"

#include "base/memory.h"
#include "exec/job.h"
#include "pipeline/array.h"

#include <string.h>

enum {
    ALONE = 1 << 15,       /* fewer elements than this are not worth a fork */
    LEAST_SHARE = 1 << 13, /* of a partition, in elements */
    USUAL_PARTITIONS = 64 /* even for a small team, so that each table stays in cache for a round */
};

typedef struct rill_partition {
    _Alignas(RILL_CACHE_LINE) rill_hash_index index;
} partition;

typedef struct sifting {
    rill_sieve *sieve;
    rill_lot **lots;
    size_t count;
    uint64_t elements;
    bool last;
} sifting;

rill_status rill_sieve_prepare(const rill_sieve *s, rill_lot *lot, uint32_t worker) {
    if (!s->partition_count || lot->grouped) return RILL_OK;
    return rill_lot_group(lot, rill_distinct_key_type(s->stage), s->partition_count,
                          rill_run_domain(s->run, worker));
}

static rill_status group(void *context, uint32_t worker, uint64_t i) {
    const sifting *const r = context;
    return rill_sieve_prepare(r->sieve, r->lots[i], worker);
}

static rill_status mark(void *context, uint32_t worker, uint64_t p) {
    const sifting *const r = context;
    rill_hash_index *const index = &r->sieve->partitions[p].index;
    rill_status status = RILL_OK;
    index->domain = rill_run_domain(r->sieve->run, worker);
    for (size_t i = 0; i < r->count && !status; i++) {
        const rill_lot *const lot = r->lots[i];
        const rill_lot *const next = r->lots[rill_least(i + 1, r->count - 1)];
        const uint32_t start = lot->starts[p];
        const rill_hashed_keys share = {.hashes = lot->hashes + start,
                                        .count = lot->starts[p + 1] - start,
                                        .keys = lot->keys,
                                        .picks = lot->picks + start};
        for (uint32_t at = next->starts[p]; at < next->starts[p + 1]; at += 8)
            __builtin_prefetch(next->hashes + at);
        status = rill_hash_index_add(index, &share, lot->fresh + start, NULL);
    }
    if (r->last) rill_hash_index_free(index);
    return status;
}

static rill_status keep(void *context, uint32_t worker, uint64_t i) {
    const sifting *const r = context;
    rill_sieve *const s = r->sieve;
    rill_arena_move(&s->arenas[worker], rill_run_domain(s->run, worker));
    const rill_status status =
        rill_lot_keep(r->lots[i], s->stage->input, &s->arenas[worker], &s->kept[s->kept_count + i]);
    rill_lots_free(r->lots[i]);
    r->lots[i] = NULL;
    return status;
}

static rill_status for_each(rill_run *run, uint64_t elements, uint64_t n, rill_each_fn *body,
                            void *context) {
    if (elements >= ALONE) return rill_parallel_for(run, n, body, context);
    rill_status status = RILL_OK;
    for (uint64_t i = 0; i < n && !status; i++) status = body(context, 0, i);
    return status;
}

/* Enough for every worker to have several, unless these few elements are all that there are. */
static uint32_t partitions_for(uint32_t team, uint64_t elements, bool last) {
    uint64_t wanted = rill_most(USUAL_PARTITIONS, (uint64_t)4 * team);
    if (last) wanted = elements < ALONE ? 1 : rill_least(wanted, elements / LEAST_SHARE);
    return (uint32_t)rill_least((uint64_t)1 << rill_floor_log2(wanted), RILL_MOST_PARTITIONS);
}

static rill_status open_sieve(rill_sieve *s, uint32_t partitions) {
    s->arenas = rill_calloc(s->run->team, sizeof *s->arenas);
    s->partitions = rill_malloc_aligned(partitions, sizeof(partition), _Alignof(partition));
    if (!s->arenas || !s->partitions) return RILL_ERR_NO_MEMORY;
    s->partition_count = partitions;
    for (uint32_t p = 0; p < partitions; p++)
        s->partitions[p].index = rill_hash_index_of(rill_distinct_key_type(s->stage), false);
    return RILL_OK;
}

static int by_run(const void *left, const void *right) {
    const rill_lot *const a = *(rill_lot *const *)left;
    const rill_lot *const b = *(rill_lot *const *)right;
    if (a->origin != b->origin) return a->origin < b->origin ? -1 : 1;
    return (a->serial > b->serial) - (a->serial < b->serial);
}

/* Gives places to what the round's lots have kept, and leaves out those that kept nothing. */
static void place_kept(rill_sieve *s, size_t lots) {
    const rill_batch *const news = s->kept + s->kept_count;
    for (size_t i = 0; i < lots; i++) {
        const rill_batch kept = {
            .data = news[i].data, .count = news[i].count, .position = s->total};
        if (kept.count) s->kept[s->kept_count++] = kept;
        s->total += kept.count;
    }
}

static rill_status sift(sifting *r) {
    rill_sieve *const s = r->sieve;
    qsort((void *)r->lots, r->count, sizeof(rill_lot *), by_run);
    if (!rill_reserve(&s->kept, &s->kept_capacity, s->kept_count + r->count, sizeof *s->kept))
        return RILL_ERR_NO_MEMORY;
    rill_status status =
        s->partitions ? RILL_OK : open_sieve(s, partitions_for(s->run->team, r->elements, r->last));
    if (!status) status = for_each(s->run, r->elements, r->count, group, r);
    if (!status) status = for_each(s->run, r->elements, s->partition_count, mark, r);
    if (!status) status = for_each(s->run, r->elements, r->count, keep, r);
    if (!status) place_kept(s, r->count);
    return status;
}

rill_status rill_sieve_sift(rill_sieve *s, rill_lot *lots, bool last) {
    sifting r = {.sieve = s, .last = last};
    if (!lots) return RILL_OK;
    for (const rill_lot *lot = lots; lot; lot = lot->next, r.count++) r.elements += lot->count;
    r.lots = (rill_lot **)rill_malloc(r.count, sizeof(rill_lot *));
    if (!r.lots) {
        rill_lots_free(lots);
        return RILL_ERR_NO_MEMORY;
    }
    for (size_t i = 0; i < r.count; i++) {
        r.lots[i] = lots;
        lots = lots->next;
        r.lots[i]->next = NULL;
    }
    const rill_status status = sift(&r);
    for (size_t i = 0; i < r.count; i++) rill_lots_free(r.lots[i]);
    free((void *)r.lots);
    return status;
}

typedef struct copying {
    const rill_batch *kept;
    const rill_array *result;
} copying;

static rill_status copy_kept(void *context, uint32_t worker, uint64_t i) {
    (void)worker;
    const copying *const c = context;
    const size_t size = c->result->type.size;
    memcpy((char *)c->result->data + c->kept[i].position * size, c->kept[i].data,
           c->kept[i].count * size);
    return RILL_OK;
}

static void free_indexes(rill_sieve *s) {
    for (uint32_t p = 0; p < s->partition_count; p++) rill_hash_index_free(&s->partitions[p].index);
}

rill_status rill_sieve_finish(rill_sieve *s, rill_array *out) {
    free_indexes(s);
    rill_status status = rill_array_new(out, s->total, s->stage->input);
    if (!status)
        status = for_each(s->run, s->total, s->kept_count, copy_kept, &(copying){s->kept, out});
    if (status) rill_array_free(out);
    return status;
}

void rill_sieve_free(rill_sieve *s) {
    free_indexes(s);
    for (uint32_t i = 0; s->arenas && i < s->run->team; i++) rill_arena_release(&s->arenas[i]);
    free(s->arenas);
    free(s->partitions);
    free(s->kept);
}
