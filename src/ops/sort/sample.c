#include "exec/job.h"
#include "ops/sort/sort.h"
#include "ops/sort/splitters.h"

enum {
    BUCKET_BITS = 12, /* buckets are no smaller than 2^this on average */
    USUAL_LEVELS = 8,
    MOST_LEVELS = 11,
    CHUNKS_A_WORKER = 8,
    LEAST_CHUNK = 1 << 13,
    CACHED = 1 << 17 /* one thread sorts this many elements faster without buckets */
};

/* The input is cut into chunks. Each has its own place in each bucket, after those of the chunks
 * before it, which makes the move stable. */
typedef struct sorting {
    const rill_ordering *o;
    const char *in;
    char *out;
    size_t n;
    rill_splitters splitters;
    size_t buckets;
    size_t chunks, chunk_size;
    uint16_t *bucket_of; /* kept, so that a key that changes cannot overfill a bucket */
    size_t *places;      /* by chunk and bucket: counts, then starts, and at last ends */
} sorting;

static rill_status count_batches(const sorting *s, size_t chunk, rill_arena *arena) {
    const rill_ordering *const o = s->o;
    void *const room = rill_ordering_room(o, o->step, arena);
    int64_t *const words = rill_arena_alloc(arena, o->step, o->width * sizeof *words, 1);
    if (!room || !words) return RILL_ERR_NO_MEMORY;
    uint32_t counts[2 << MOST_LEVELS] = {0};
    const size_t end = rill_least((chunk + 1) * s->chunk_size, s->n);
    for (size_t at = chunk * s->chunk_size; at < end; at += o->step) {
        const size_t n = rill_least(o->step, end - at);
        const rill_status status =
            rill_ordering_words(o, s->in + at * o->type.size, n, room, words);
        if (status) return status;
        uint16_t *const buckets = s->bucket_of + at;
        rill_splitters_classify(&s->splitters, o->width, words, n, buckets);
        rill_scatter_count(buckets, n, counts);
    }
    for (size_t b = 0; b < s->buckets; b++) s->places[chunk * s->buckets + b] = counts[b];
    return RILL_OK;
}

static rill_status count_chunk(void *context, uint32_t worker, uint64_t chunk) {
    (void)worker;
    rill_arena arena = rill_arena_on(RILL_NO_DOMAIN);
    const rill_status status = count_batches(context, chunk, &arena);
    rill_arena_release(&arena);
    return status;
}

static void counts_to_starts(const sorting *s) {
    size_t total = 0;
    for (size_t bucket = 0; bucket < s->buckets; bucket++)
        for (size_t chunk = 0; chunk < s->chunks; chunk++) {
            size_t *const place = &s->places[chunk * s->buckets + bucket];
            const size_t count = *place;
            *place = total;
            total += count;
        }
}

static rill_status move_chunk(void *context, uint32_t worker, uint64_t chunk) {
    (void)worker;
    const sorting *const s = context;
    const size_t size = s->o->type.size;
    const size_t at = chunk * s->chunk_size;
    rill_scatter_move(s->bucket_of + at, rill_least(s->chunk_size, s->n - at),
                      s->places + chunk * s->buckets, s->in + at * size, size, s->out);
    return RILL_OK;
}

/* The odd buckets hold equal elements, so they are finished already. */
static rill_status sort_bucket(void *context, uint32_t worker, uint64_t leaf) {
    (void)worker;
    const sorting *const s = context;
    const size_t *const ends = s->places + (s->chunks - 1) * s->buckets;
    const size_t begin = leaf ? ends[2 * leaf - 1] : 0;
    char *const at = s->out + begin * s->o->type.size;
    return rill_bucket_sort(s->o, at, ends[2 * leaf] - begin, at);
}

/* More buckets slow the move down. They pay when there are many workers or elements. */
static uint32_t levels_for(size_t n, uint32_t team) {
    const uint32_t bits = rill_floor_log2(n);
    const uint64_t wanted = rill_most(rill_floor_log2(team) + 4, bits > 16 ? bits - 16 : 0);
    const uint64_t levels = rill_least(rill_most(wanted, USUAL_LEVELS), MOST_LEVELS);
    return (uint32_t)rill_least(levels, bits - BUCKET_BITS);
}

static rill_status sort_in_buckets(rill_run *run, sorting *s, rill_arena *arena) {
    const uint32_t levels = levels_for(s->n, run->team);
    s->buckets = (size_t)2 << levels;
    s->chunks = rill_least((size_t)run->team * CHUNKS_A_WORKER, s->n / LEAST_CHUNK);
    s->chunk_size = rill_least(rill_divide_up(s->n, s->chunks), UINT32_MAX);
    s->chunks = rill_divide_up(s->n, s->chunk_size);
    s->bucket_of = rill_arena_alloc(arena, s->n, sizeof *s->bucket_of, 1);
    s->places = rill_arena_alloc(arena, s->chunks * s->buckets, sizeof *s->places, 1);
    if (!s->bucket_of || !s->places) return RILL_ERR_NO_MEMORY;
    rill_status status = rill_splitters_choose(s->o, s->in, s->n, levels, arena, &s->splitters);
    if (!status) status = rill_parallel_for(run, s->chunks, count_chunk, s);
    if (status) return status;
    counts_to_starts(s);
    status = rill_parallel_for(run, s->chunks, move_chunk, s);
    return status ? status : rill_parallel_for(run, s->buckets / 2, sort_bucket, s);
}

rill_status rill_sample_sort(rill_run *run, const rill_ordering *o, const void *in, size_t n,
                             void *out) {
    if (n < (run->team > 1 ? RILL_SORT_ALONE : CACHED)) return rill_bucket_sort(o, in, n, out);
    sorting s = {.o = o, .in = in, .out = out, .n = n};
    rill_arena arena = rill_arena_on(RILL_NO_DOMAIN);
    const rill_status status = sort_in_buckets(run, &s, &arena);
    rill_arena_release(&arena);
    return status;
}
