#include "exec/job.h"
#include "numa/pages.h"
#include "ops/sort/sort.h"
#include "ops/sort/splitters.h"

enum {
    BUCKET_BITS = 12, /* buckets are no smaller than 2^this on average */
    USUAL_LEVELS = 8,
    MOST_LEVELS = 11,
    CHUNKS_A_WORKER = 8,
    LEAST_CHUNK = 1 << 13,
    LEAST_SHARE = 16,      /* of a chunk's elements in a bucket, on average */
    BAND_COUNTS = 1 << 15, /* fewer counts than this are not worth a worker */
    LEAST_BAND = 32,
    CACHED = 1 << 17 /* one thread sorts this many elements faster without buckets */
};

/* A chunk of the input. Each has its own place in each bucket, after those of the chunks before it,
 * which makes the move stable. */
typedef struct chunk {
    rill_pages memory;   /* of these two, in the domain of the worker that counts it */
    size_t *places;      /* by bucket: its count, and then how many the earlier chunks have */
    uint16_t *bucket_of; /* kept, so that a key that changes cannot overfill a bucket */
} chunk;

typedef struct sorting {
    rill_run *run;
    const rill_ordering *o;
    const char *in;
    char *out;
    size_t n;
    rill_splitters splitters;
    size_t buckets;
    size_t *starts; /* of each bucket in `out`, and the end of the last */
    chunk *chunks;
    size_t chunk_count, chunk_size;
    size_t band; /* how many buckets have their counts added up together */
} sorting;

static size_t chunk_length(const sorting *s, size_t number) {
    return rill_least(s->chunk_size, s->n - number * s->chunk_size);
}

static rill_status count_batches(const sorting *s, size_t number, rill_arena *arena) {
    const rill_ordering *const o = s->o;
    const chunk *const c = &s->chunks[number];
    const char *const in = s->in + number * s->chunk_size * o->type.size;
    void *const room = rill_ordering_room(o, o->step, arena);
    int64_t *const words = rill_arena_alloc(arena, o->step, o->width * sizeof *words, 1);
    uint32_t *const counts = rill_arena_zeroed(arena, s->buckets * sizeof *counts, 1);
    if (!room || !words || !counts) return RILL_ERR_NO_MEMORY;
    for (size_t at = 0, end = chunk_length(s, number); at < end; at += o->step) {
        const size_t n = rill_least(o->step, end - at);
        const rill_status status = rill_ordering_words(o, in + at * o->type.size, n, room, words);
        if (status) return status;
        rill_splitters_classify(&s->splitters, o->width, words, n, c->bucket_of + at);
        rill_scatter_count(c->bucket_of + at, n, counts);
    }
    for (size_t b = 0; b < s->buckets; b++) c->places[b] = counts[b];
    return RILL_OK;
}

static rill_status count_chunk(void *context, uint32_t worker, uint64_t number) {
    const sorting *const s = context;
    chunk *const c = &s->chunks[number];
    const int32_t domain = rill_run_domain(s->run, worker);
    const size_t bytes =
        s->buckets * sizeof *c->places + chunk_length(s, number) * sizeof *c->bucket_of;
    /* The heap would return so many blocks to the system, and fault them in for the next sort. */
    const size_t pooled = rill_most(bytes + RILL_ARENA_SLACK, RILL_POOLED_BYTES);
    rill_status status = rill_pages_take(&c->memory, pooled, 0, domain);
    if (status) return status;
    c->places = c->memory.data;
    c->bucket_of = (uint16_t *)(c->places + s->buckets);
    rill_arena arena = rill_arena_on(domain);
    status = count_batches(s, number, &arena);
    rill_arena_release(&arena);
    return status;
}

/* Leaves each bucket's size in place of the next one's start. */
static rill_status add_up_band(void *context, uint32_t worker, uint64_t band) {
    (void)worker;
    const sorting *const s = context;
    const size_t first = band * s->band, n = s->band;
    size_t *restrict const totals = memset(s->starts + 1 + first, 0, n * sizeof *totals);
    for (size_t number = 0; number < s->chunk_count; number++) {
        size_t *restrict const places = s->chunks[number].places + first;
#pragma omp simd
        for (size_t b = 0; b < n; b++) {
            const size_t count = places[b];
            places[b] = totals[b];
            totals[b] += count;
        }
    }
    return RILL_OK;
}

static rill_status move_chunk(void *context, uint32_t worker, uint64_t number) {
    (void)worker;
    const sorting *const s = context;
    chunk *const c = &s->chunks[number];
    const size_t size = s->o->type.size;
    for (size_t b = 0; b < s->buckets; b++) c->places[b] += s->starts[b];
    rill_scatter_move(c->bucket_of, chunk_length(s, number), c->places,
                      s->in + number * s->chunk_size * size, size, s->out);
    rill_pages_give(&c->memory);
    return RILL_OK;
}

/* The odd buckets hold equal elements, so they are finished already. */
static rill_status sort_bucket(void *context, uint32_t worker, uint64_t leaf) {
    const sorting *const s = context;
    const size_t *const start = s->starts + 2 * leaf;
    char *const at = s->out + start[0] * s->o->type.size;
    return rill_bucket_sort(s->o, at, start[1] - start[0], at, rill_run_domain(s->run, worker));
}

/* More buckets slow the move down. They pay when there are many workers or elements. */
static uint32_t levels_for(size_t n, uint32_t team) {
    const uint32_t bits = rill_floor_log2(n);
    const uint64_t wanted = rill_most(rill_floor_log2(team) + 4, bits > 16 ? bits - 16 : 0);
    const uint64_t levels = rill_least(rill_most(wanted, USUAL_LEVELS), MOST_LEVELS);
    return (uint32_t)rill_least(levels, bits - BUCKET_BITS);
}

/* However large the team, the chunks' places take less room than a byte for each element. */
static void cut(sorting *s, uint32_t levels) {
    s->buckets = (size_t)2 << levels;
    const size_t shortest = rill_most(LEAST_CHUNK, s->buckets * LEAST_SHARE);
    const size_t wanted = rill_least((size_t)s->run->team * CHUNKS_A_WORKER, s->n / shortest);
    s->chunk_size = rill_least(rill_divide_up(s->n, wanted), UINT32_MAX);
    s->chunk_count = rill_divide_up(s->n, s->chunk_size);
    const size_t band = rill_most(BAND_COUNTS / s->chunk_count, LEAST_BAND);
    s->band = rill_least((size_t)1 << rill_floor_log2(band), s->buckets);
}

static rill_status sort_in_buckets(sorting *s) {
    rill_status status = rill_parallel_for(s->run, s->chunk_count, count_chunk, s);
    if (!status) status = rill_parallel_for(s->run, s->buckets / s->band, add_up_band, s);
    if (status) return status;
    for (size_t b = 0; b < s->buckets; b++) s->starts[b + 1] += s->starts[b];
    status = rill_parallel_for(s->run, s->chunk_count, move_chunk, s);
    return status ? status : rill_parallel_for(s->run, s->buckets / 2, sort_bucket, s);
}

rill_status rill_sample_sort(rill_run *run, const rill_ordering *o, const void *in, size_t n,
                             void *out) {
    if (n < (run->team > 1 ? RILL_SORT_ALONE : CACHED))
        return rill_bucket_sort(o, in, n, out, RILL_NO_DOMAIN);
    const uint32_t levels = levels_for(n, run->team);
    sorting s = {.run = run, .o = o, .in = in, .out = out, .n = n};
    cut(&s, levels);
    rill_arena arena = rill_arena_on(RILL_NO_DOMAIN);
    s.starts = rill_arena_zeroed(&arena, (s.buckets + 1) * sizeof *s.starts, 1);
    s.chunks = rill_arena_zeroed(&arena, s.chunk_count * sizeof *s.chunks, 1);
    rill_status status = s.starts && s.chunks
                             ? rill_splitters_choose(run, o, in, n, levels, &arena, &s.splitters)
                             : RILL_ERR_NO_MEMORY;
    if (!status) status = sort_in_buckets(&s);
    for (size_t i = 0; status && s.chunks && i < s.chunk_count; i++)
        rill_pages_give(&s.chunks[i].memory);
    rill_arena_release(&arena);
    return status;
}
