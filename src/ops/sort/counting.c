#include "exec/job.h"
#include "ops/sort/sort.h"

enum { VALUES = 256, LEAST_CHUNK = 1 << 17, CHUNKS_A_WORKER = 4 };

typedef struct counting {
    const uint8_t *in;
    uint8_t *out;
    size_t n, chunk_size;
    uint8_t flip;                  /* turns a byte into its ordinal, and back */
    _Atomic size_t counts[VALUES]; /* by byte */
    size_t starts[VALUES + 1];
} counting;

static rill_status count_chunk(void *context, uint32_t worker, uint64_t chunk) {
    (void)worker;
    counting *const c = context;
    size_t counts[VALUES] = {0};
    const size_t end = rill_least((chunk + 1) * c->chunk_size, c->n);
#pragma GCC unroll 8
    for (size_t i = chunk * c->chunk_size; i < end; i++) counts[c->in[i]]++;
    for (size_t byte = 0; byte < VALUES; byte++)
        if (counts[byte]) c->counts[byte] += counts[byte];
    return RILL_OK;
}

static rill_status write_chunk(void *context, uint32_t worker, uint64_t chunk) {
    (void)worker;
    const counting *const c = context;
    for (int ordinal = 0; ordinal < VALUES; ordinal++) {
        const size_t begin = rill_most(c->starts[ordinal], chunk * c->chunk_size);
        const size_t end = rill_least(c->starts[ordinal + 1], (chunk + 1) * c->chunk_size);
        if (begin < end) memset(c->out + begin, ordinal ^ c->flip, end - begin);
    }
    return RILL_OK;
}

rill_status rill_counting_sort(rill_run *run, const rill_ordering *o, const void *in, size_t n,
                               void *out) {
    if (n <= VALUES) return rill_bucket_sort(o, in, n, out, RILL_NO_DOMAIN);
    const size_t chunks =
        rill_least((size_t)run->team * CHUNKS_A_WORKER, rill_divide_up(n, LEAST_CHUNK));
    counting c = {.in = in,
                  .out = out,
                  .n = n,
                  .chunk_size = rill_divide_up(n, chunks),
                  .flip = (uint8_t)((o->type.kind == RILL_I8 ? 0x80 : 0) ^ o->flip)};
    const rill_status status = rill_parallel_for(run, chunks, count_chunk, &c);
    for (int ordinal = 0; ordinal < VALUES; ordinal++)
        c.starts[ordinal + 1] = c.starts[ordinal] + c.counts[ordinal ^ c.flip];
    return status ? status : rill_parallel_for(run, chunks, write_chunk, &c);
}
