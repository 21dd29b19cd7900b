#include "base/arith.h"
#include "pipeline/pipeline.h"
#include "tests/property/functions.h"
#include "tests/property/kernels.h"
#include "tests/property/runner.h"

#include <stdlib.h>

static atomic_int open_count;

int open_sources(void) {
    return open_count;
}

static origin *copy_origin(const origin *from, size_t elements) {
    origin *const o = malloc(sizeof *o + elements * from->kernels->type.size);
    if (!o) abort();
    *o = *from;
    o->self = o;
    open_count++;
    return o;
}

static void close_origin(void *o) {
    open_count--;
    free(o);
}

static uint64_t remaining(const void *piece) {
    const origin *const o = piece;
    return (uint64_t)(o->end - o->next);
}

/* Often gives fewer elements than there is room for. */
static rill_status pull(void *piece, void *out, size_t capacity, size_t *count) {
    origin *const o = piece;
    *count = rill_least(rill_least(capacity, remaining(o)), (uint64_t)o->with.b);
    for (size_t i = 0; i < *count; i++)
        o->kernels->store(out, i, source_element(o->with, o->start, o->next++));
    return RILL_OK;
}

static rill_status split_a_third(void *piece, void **prefix) {
    origin *const o = piece;
    if (remaining(o) < 3) return RILL_OK;
    origin *const first = *prefix = copy_origin(o, 0);
    first->end = o->next += (o->end - o->next) / 3;
    return RILL_OK;
}

static rill_stream of_spliterator(const origin *o) {
    const rill_spliterator_def def = {.struct_size = sizeof def,
                                      .type = o->kernels->type,
                                      .characteristics = RILL_SPLIT_ORDERED | RILL_SPLIT_SIZED |
                                                         RILL_SPLIT_SUBSIZED,
                                      .try_advance = pull,
                                      .try_split = split_a_third,
                                      .estimate_size = remaining,
                                      .destroy = close_origin};
    return rill_of_spliterator(&def, copy_origin(o, 0));
}

static rill_stream of_stored(source_kind kind, origin *o) {
    const size_t n = (size_t)o->end;
    for (size_t i = 0; i < n; i++)
        o->kernels->store(o->data, i, source_element(o->with, o->start, (int64_t)i));
    if (kind == BUILDER) {
        rill_builder *const b = rill_builder_new(o->kernels->type);
        (void)rill_builder_add_many(b, o->data, n);
        return rill_builder_build(b);
    }
    rill_stream s = rill_of(o->data, n, o->kernels->type);
    if (kind == ARRAY) return s;
    rill_node *node;
    const rill_status status = rill_to_node(&s, &node);
    if (status) return rill_stream_failed(status);
    s = rill_of_node(node);
    rill_node_free(node);
    return s;
}

static rill_stream of_origin(source_kind kind, origin *o) {
    const kernels *const k = o->kernels;
    slot seed;
    k->store(&seed, 0, o->start);
    switch (kind) {
    case RANGE: return rill_range(o->start, o->start + o->end);
    case RANGE_CLOSED: return rill_range_closed(o->start, o->start + o->end - 1);
    case TABULATE: return rill_tabulate((size_t)o->end, k->tabulate, o);
    case EMPTY: return rill_empty(k->type);
    case PULL: return rill_of_pull(k->type, pull, o);
    case SPLITERATOR: return of_spliterator(o);
    case ITERATE_WHILE: return rill_iterate_while(&seed, k->before_end, k->advance, o);
    case ITERATE: return rill_iterate(&seed, k->advance, o);
    case GENERATE: return rill_generate(k->supply, o);
    default: return of_stored(kind, o);
    }
}

rill_stream stream_of_source(const flow *f, int64_t outer) {
    if (f->source == CONCAT) {
        rill_stream first = stream_of_flow(f->parts[0], outer);
        rill_stream second = stream_of_flow(f->parts[1], outer);
        return rill_concat(&first, &second);
    }
    const origin pattern = {.with = f->with,
                            .start = source_start(f->with, outer),
                            .end = source_size(f->with, outer),
                            .kernels = kernels_for(f->first_type)};
    origin *const o = copy_origin(&pattern, (size_t)pattern.end);
    rill_stream s = of_origin(f->source, o);
    return *rill_on_close(&s, close_origin, o);
}
