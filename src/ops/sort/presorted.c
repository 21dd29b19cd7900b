#include "base/type.h"
#include "exec/job.h"
#include "kernels/kernels.h"
#include "kernels/sort/sort.h"
#include "ops/sort/sort.h"

enum { PROBES = 16, CHUNK = 1 << 16 };

typedef struct copying {
    rill_type type;
    rill_copying how;
    const char *in;
    char *out;
    size_t last; /* the index of the last element */
    atomic_bool disordered;
} copying;

static const char *element_for(const copying *c, size_t place) {
    return c->in + (c->how.backwards ? c->last - place : place) * c->type.size;
}

/* Looks at a few elements from the first to the last, which rules out most input at no cost. */
static bool seems_ordered(const copying *c) {
    int64_t before = INT64_MIN;
    for (size_t i = 0; i <= PROBES; i++) {
        const char *const element = element_for(c, i < PROBES ? c->last / PROBES * i : c->last);
        int64_t word;
        rill_active_sort_kernels()->to_words(element, c->type.kind, c->how.flip, 1, &word);
        if (word < before) return false;
        /* Only NaNs are equal yet differ, so only they would show that they were turned round. In
         * a run, they are at one end. */
        if (c->how.backwards && rill_is_float(c->type.kind) &&
            (word ^ c->how.flip) == RILL_NAN_WORD)
            return false;
        before = word;
    }
    return true;
}

static rill_status copy_chunk(void *context, uint32_t worker, uint64_t chunk) {
    (void)worker;
    copying *const c = context;
    /* Relaxed: a stale value only costs one more chunk. */
    if (atomic_load_explicit(&c->disordered, memory_order_relaxed)) return RILL_OK;
    const size_t at = chunk * CHUNK;
    if (!rill_active_sort_kernels()->copy_run(element_for(c, at), c->type.kind, c->how,
                                              rill_least(CHUNK, c->last - at),
                                              c->out + at * c->type.size))
        c->disordered = true;
    return RILL_OK;
}

rill_status rill_copy_presorted(rill_run *run, const rill_ordering *o, const void *in, size_t n,
                                void *out, bool *done) {
    *done = false;
    if (o->key || n < RILL_SORT_ALONE) return RILL_OK;
    const rill_copying how = {.flip = o->flip, .far = n * o->type.size >= RILL_FAR_BYTES};
    copying c = {.type = o->type, .how = how, .in = in, .out = out, .last = n - 1};
    c.how.backwards = !seems_ordered(&c);
    if (c.how.backwards && !seems_ordered(&c)) return RILL_OK;
    memcpy(c.out + c.last * c.type.size, element_for(&c, c.last), c.type.size);
    const rill_status status =
        rill_parallel_for(run, rill_divide_up(c.last, CHUNK), copy_chunk, &c);
    *done = !c.disordered;
    return status;
}
