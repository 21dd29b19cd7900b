/* distinct as a barrier. Keys are shared out by their hashes between partitions, each with an index
 * of its own, so no table is ever touched by two workers at once.
 *
 * The input goes in rounds, which keeps the scratch memory small enough for the cache. A round has
 * three parallel steps: each chunk groups its hashes by partition; each partition meets its share
 * of every chunk in order, and marks what is new; each chunk puts those marks back in input order.
 * At the end the marked elements are copied out. */
#include "base/memory.h"
#include "exec/job.h"
#include "exec/materialize.h"
#include "kernels/kernels.h"
#include "kernels/scatter.h"
#include "ops/distinct.h"
#include "pipeline/array.h"
#include "pipeline/hash_index.h"

#include <string.h>

enum {
    CHUNK = 1 << 15, /* elements; a place in a chunk fits 16 bits */
    MAX_PARTITIONS = 1 << RILL_HASH_SPARE_BITS,
    LEAST_ROUND = 256, /* chunks */
    STEP = RILL_BATCH_MAX
};

/* A chunk's keys, grouped by partition and otherwise in order. */
typedef struct chunk {
    uint64_t hashes[CHUNK];
    uint16_t picks[CHUNK]; /* where each came from */
    uint8_t fresh[CHUNK];
    _Alignas(RILL_CACHE_LINE) uint32_t starts[MAX_PARTITIONS + 1];
} chunk;

typedef struct partition {
    _Alignas(RILL_CACHE_LINE) rill_hash_index index;
} partition;

typedef struct sieve {
    const rill_stage *stage;
    rill_type key;
    const char *input;
    uint64_t count;
    uint32_t partition_count; /* a power of two */
    partition *partitions;
    uint64_t round_first; /* the present round's chunks */
    uint64_t round_size;
    rill_array chunks;    /* a round's worth */
    rill_array keys;      /* the same, if a kernel makes them */
    rill_array ungrouped; /* a chunk's hashes for each worker */
    rill_array mask;      /* a byte for each element */
    uint64_t *places;     /* how many each chunk keeps, and later where they go */
    rill_array result;
} sieve;

static size_t chunk_length(const sieve *s, uint64_t number) {
    return rill_least(CHUNK, s->count - number * CHUNK);
}

static const char *chunk_input(const sieve *s, uint64_t number) {
    return s->input + number * CHUNK * s->stage->input.size;
}

/* Here and below, `slot` counts from the round's first chunk. */
static const char *chunk_keys(const sieve *s, uint64_t slot) {
    if (s->keys.data) return (const char *)s->keys.data + slot * CHUNK * s->key.size;
    return chunk_input(s, s->round_first + slot);
}

static rill_status make_keys(const sieve *s, uint64_t slot, size_t n) {
    const rill_kernel *const k = &s->stage->kernel;
    const char *const in = chunk_input(s, s->round_first + slot);
    char *const keys = (char *)s->keys.data + slot * CHUNK * s->key.size;
    rill_status status = RILL_OK;
    for (size_t at = 0; at < n && !status; at += STEP)
        status = ((rill_mapper_fn *)k->batch)(k->context, in + at * k->input.size,
                                              rill_least(STEP, n - at), keys + at * s->key.size);
    return status;
}

static rill_status group(void *context, uint32_t worker, uint64_t slot) {
    const sieve *const s = context;
    const size_t n = chunk_length(s, s->round_first + slot);
    const rill_status status = s->keys.data ? make_keys(s, slot, n) : RILL_OK;
    if (status) return status;
    chunk *const c = (chunk *)s->chunks.data + slot;
    uint64_t *const hashes = (uint64_t *)s->ungrouped.data + worker * chunk_length(s, 0);
    uint16_t buckets[CHUNK];
    rill_hash_keys(s->key, chunk_keys(s, slot), n, hashes);
    rill_scatter_by_hash(hashes, n, s->partition_count, buckets);
    rill_scatter_order(buckets, n, s->partition_count, c->starts, c->picks);
    rill_pick(c->hashes, hashes, sizeof *hashes, c->picks, n);
    return RILL_OK;
}

static rill_status mark(void *context, uint32_t worker, uint64_t p) {
    (void)worker;
    const sieve *const s = context;
    rill_status status = RILL_OK;
    for (uint64_t slot = 0; slot < s->round_size && !status; slot++) {
        chunk *const c = (chunk *)s->chunks.data + slot;
        const uint32_t start = c->starts[p];
        const rill_hashed_keys share = {.hashes = c->hashes + start,
                                        .count = c->starts[p + 1] - start,
                                        .keys = chunk_keys(s, slot),
                                        .picks = c->picks + start};
        for (uint32_t i = 0; slot + 1 < s->round_size && i < c[1].starts[p + 1] - c[1].starts[p];
             i += 8)
            __builtin_prefetch(c[1].hashes + c[1].starts[p] + i);
        status = rill_hash_index_add(&s->partitions[p].index, &share, c->fresh + start, NULL);
    }
    return status;
}

static rill_status ungroup(void *context, uint32_t worker, uint64_t slot) {
    (void)worker;
    const sieve *const s = context;
    const chunk *const c = (const chunk *)s->chunks.data + slot;
    const uint64_t number = s->round_first + slot;
    const size_t n = chunk_length(s, number);
    uint8_t *const mask = memset((uint8_t *)s->mask.data + number * CHUNK, 0, n);
    const rill_kernel_table *const kernels = rill_kernels();
    uint64_t offsets[STEP + RILL_ARENA_SLACK / sizeof(uint64_t)];
    s->places[number] = 0;
    for (size_t at = 0; at < n; at += STEP) {
        const size_t kept = kernels->kept_offsets(c->fresh + at, rill_least(STEP, n - at), offsets);
        for (size_t i = 0; i < kept; i++) mask[c->picks[at + offsets[i]]] = 1;
        s->places[number] += kept;
    }
    return RILL_OK;
}

/* The compress kernel writes past what it keeps, where another chunk's elements belong. */
static rill_status copy_kept(void *context, uint32_t worker, uint64_t number) {
    (void)worker;
    const sieve *const s = context;
    if (s->places[number] == s->places[number + 1]) return RILL_OK;
    const size_t size = s->stage->input.size;
    const size_t n = chunk_length(s, number);
    const uint8_t *const mask = (const uint8_t *)s->mask.data + number * CHUNK;
    char *out = (char *)s->result.data + s->places[number] * size;
    uint64_t offsets[STEP + RILL_ARENA_SLACK / sizeof(uint64_t)];
    for (size_t at = 0; at < n; at += STEP) {
        const char *const in = chunk_input(s, number) + at * size;
        const size_t kept =
            rill_kernels()->kept_offsets(mask + at, rill_least(STEP, n - at), offsets);
        if (size == 8)
            for (size_t i = 0; i < kept; i++) memcpy(out + i * 8, in + offsets[i] * 8, 8);
        else
            for (size_t i = 0; i < kept; i++) memcpy(out + i * size, in + offsets[i] * size, size);
        out += kept * size;
    }
    return RILL_OK;
}

/* Enough for every worker to have several, and for each table to stay small. */
static uint32_t partitions_for(uint64_t chunks, uint32_t team) {
    const uint64_t wanted = rill_least(chunks, rill_most(64, (uint64_t)4 * team));
    return (uint32_t)rill_least((uint64_t)1 << rill_floor_log2(wanted), MAX_PARTITIONS);
}

static rill_status allocate(sieve *s, uint64_t chunks, uint32_t team) {
    const uint32_t partitions = partitions_for(chunks, team);
    s->partitions = rill_malloc_aligned(partitions, sizeof(partition), _Alignof(partition));
    if (!s->partitions) return RILL_ERR_NO_MEMORY;
    s->partition_count = partitions;
    for (uint32_t p = 0; p < partitions; p++)
        s->partitions[p].index = rill_hash_index_of(s->key, false);
    s->places = rill_calloc(chunks + 1, sizeof *s->places);
    if (!s->places) return RILL_ERR_NO_MEMORY;
    const uint64_t round = rill_least(chunks, rill_most(LEAST_ROUND, (uint64_t)4 * team));
    rill_status status = rill_array_new(&s->chunks, round, RILL_TYPE(chunk));
    if (!status)
        status = rill_array_new(&s->ungrouped, team * chunk_length(s, 0), RILL_TYPE(uint64_t));
    if (!status && s->stage->kernel.batch)
        status = rill_array_new(&s->keys, rill_least(round * CHUNK, s->count), s->key);
    return status ? status : rill_array_new(&s->mask, s->count, RILL_TYPE(uint8_t));
}

static void release(sieve *s) {
    for (uint32_t p = 0; p < s->partition_count; p++) rill_hash_index_free(&s->partitions[p].index);
    free(s->partitions);
    free(s->places);
    rill_array_free(&s->chunks);
    rill_array_free(&s->keys);
    rill_array_free(&s->ungrouped);
    rill_array_free(&s->mask);
}

static rill_status sift(rill_run *run, sieve *s) {
    const uint64_t chunks = rill_divide_up(s->count, CHUNK);
    rill_status status = allocate(s, chunks, run->team);
    for (; s->round_first < chunks && !status; s->round_first += s->round_size) {
        s->round_size = rill_least(s->chunks.count, chunks - s->round_first);
        status = rill_parallel_for(run, s->round_size, group, s);
        if (!status) status = rill_parallel_for(run, s->partition_count, mark, s);
        if (!status) status = rill_parallel_for(run, s->round_size, ungroup, s);
    }
    if (status) return status;
    uint64_t total = 0;
    for (uint64_t i = 0; i <= chunks; i++) {
        const uint64_t kept = s->places[i];
        s->places[i] = total;
        total += kept;
    }
    status = rill_array_new(&s->result, total, s->stage->input);
    return status ? status : rill_parallel_for(run, chunks, copy_kept, s);
}

rill_status rill_distinct_barrier(const rill_stage *stage, rill_run *run,
                                  const rill_segment *upstream, rill_source **out) {
    sieve s = {.stage = stage,
               .key = rill_distinct_key_type(stage),
               .input = rill_segment_elements(upstream),
               .count = upstream->extent,
               .result = {.type = stage->input}};
    rill_array copy = {0};
    if (!s.input) {
        const rill_status status = rill_segment_to_array(run, upstream, &copy);
        if (status) return status;
        s.input = copy.data;
        s.count = copy.count;
    }
    const rill_status status = s.count ? sift(run, &s) : RILL_OK;
    release(&s);
    rill_array_free(&copy);
    if (status) {
        rill_array_free(&s.result);
        return rill_stage_failed(stage, status);
    }
    *out = rill_array_source(&s.result);
    return *out ? RILL_OK : RILL_ERR_NO_MEMORY;
}
