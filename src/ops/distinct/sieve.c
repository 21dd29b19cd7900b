/* Sifting has three parallel steps: each lot groups its hashes by partition; each partition meets
 * its share of every lot in order, and marks what is new; each lot copies its marked elements. */
#include "ops/distinct/sieve.h"

#include "base/memory.h"
#include "containers/array.h"
#include "exec/job.h"
#include "ops/sort/ordering.h"

#include <string.h>

enum {
    ALONE = 1 << 15,       /* fewer elements than this are not worth a fork */
    LEAST_SHARE = 1 << 13, /* of a partition, in elements */
    USUAL_PARTITIONS = 64 /* even for a small team, so that each table stays in cache for a round */
};

typedef struct rill_sieve_partition {
    _Alignas(RILL_CACHE_LINE) rill_hash_index index;
} partition;

typedef struct sifting {
    rill_sieve *sieve;
    rill_lot *lots;
    size_t count;
    uint64_t elements;
    bool last;
} sifting;

static rill_status group(void *context, uint32_t worker, uint64_t i) {
    const sifting *const r = context;
    const rill_sieve *const s = r->sieve;
    return rill_lot_group(&r->lots[i], rill_distinct_key_type(s->stage), s->partition_count,
                          rill_run_domain(s->run, worker));
}

static rill_status mark(void *context, uint32_t worker, uint64_t p) {
    const sifting *const r = context;
    rill_hash_index *const index = &r->sieve->partitions[p].index;
    rill_status status = RILL_OK;
    index->domain = rill_run_domain(r->sieve->run, worker);
    for (size_t i = 0; i < r->count && !status; i++) {
        const rill_lot *const lot = &r->lots[i];
        const rill_lot *const next = &r->lots[rill_least(i + 1, r->count - 1)];
        const uint32_t start = lot->starts[p];
        const rill_hashed_keys share = {.hashes = lot->hashes + start,
                                        .count = lot->starts[p + 1] - start,
                                        .keys = lot->keys,
                                        .picks = lot->picks + start};
        __builtin_prefetch(r->lots[rill_least(i + 2, r->count - 1)].starts + p);
        __builtin_prefetch(next->fresh + next->starts[p], 1);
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
    const rill_status status = rill_lot_keep(&r->lots[i], s->stage->input, &s->arenas[worker],
                                             &s->kept[s->kept_count + i]);
    rill_pages_give(&r->lots[i].memory);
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

/* Returns the candidates in order, with their places, and counts their elements. Or null. */
static const rill_candidates *put_in_order(const rill_candidates *waiting, size_t count,
                                           rill_arena *arena, uint64_t *elements) {
    int64_t *const origins = rill_arena_alloc(arena, count, 2 * sizeof *origins, 1);
    rill_candidates *const sorted = rill_arena_alloc(arena, count, sizeof *sorted, 1);
    if (!origins || !sorted) return NULL;
    int64_t *const order = origins + count;
    for (size_t i = 0; i < count; i++) origins[i] = (int64_t)waiting[i].start;
    rill_sort_indirect(origins, 1, count, order);
    for (size_t i = 0; i < count; i++) {
        sorted[i] = waiting[order[i]];
        sorted[i].start = *elements;
        *elements += sorted[i].count;
    }
    return sorted;
}

static rill_status cut_lots(sifting *r, const rill_candidates *c, rill_arena *arena) {
    const size_t limit = rill_lot_limit(r->sieve->stage);
    const size_t count = rill_divide_up(r->elements, limit);
    r->lots = rill_arena_alloc(arena, count, sizeof *r->lots, 1);
    if (!r->lots) return RILL_ERR_NO_MEMORY;
    for (uint64_t start = 0; r->count < count; start += limit) {
        while (start >= c->start + c->count) c++;
        r->lots[r->count++] =
            (rill_lot){.first = c, .start = start, .count = rill_least(limit, r->elements - start)};
    }
    return RILL_OK;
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

rill_status rill_sieve_sift(rill_sieve *s, const rill_candidates *waiting, size_t count,
                            bool last) {
    if (!count) return RILL_OK;
    sifting r = {.sieve = s, .last = last};
    rill_arena arena = rill_arena_on(RILL_NO_DOMAIN);
    const rill_candidates *const sorted = put_in_order(waiting, count, &arena, &r.elements);
    rill_status status = sorted ? cut_lots(&r, sorted, &arena) : RILL_ERR_NO_MEMORY;
    if (!status) status = sift(&r);
    for (size_t i = 0; status && i < r.count; i++) rill_pages_give(&r.lots[i].memory);
    rill_arena_release(&arena);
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
