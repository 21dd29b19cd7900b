#include "tests/sources/samples.h"

#include "pipeline/source.h"

#include <stdlib.h>
#include <unistd.h>

/* clang-format off */
RILL_INDEXED(own_index, int64_t, i) { return (int64_t)i; }
RILL_STEP(next, int64_t, x) { return x + 1; }
RILL_PREDICATE_WITH(below, int64_t, x, int64_t, bound) { return x < *bound; }
/* clang-format on */

/* Ten outputs overflow a tiny batch, so that they are pushed. */
RILL_MULTI_MAPPER_WITH(decade, int64_t, int64_t, x, int64_t, bound) {
    for (int64_t i = 10 * x; i < 10 * x + 10 && i < *bound; i++) RILL_EMIT(i);
}

atomic_int spans_made, spans_alive;

span *span_new(span value) {
    span *const s = malloc(sizeof *s);
    if (!s) abort();
    *s = value;
    spans_made++;
    spans_alive++;
    return s;
}

/* It gives less than it could, as a pull function may. */
static rill_status span_advance(void *piece, void *out, size_t capacity, size_t *count) {
    span *const s = piece;
    for (*count = 0; *count < (capacity + 1) / 2 && s->next < s->end; ++*count) {
        if (s->poison && s->next == s->poison) return rill_fail(RILL_ERR_IO, "poisoned");
        ((int64_t *)out)[*count] = s->next++;
    }
    return RILL_OK;
}

static rill_status span_split(void *piece, void **prefix) {
    span *const s = piece;
    if (s->end - s->next < 2) return RILL_OK;
    if (s->end - s->next <= s->unsplittable) return rill_fail(RILL_ERR_IO, "unsplittable");
    span *const first = span_new(*s);
    first->end = s->next = s->next + (s->end - s->next + 2) / 3;
    *prefix = first;
    return RILL_OK;
}

static uint64_t span_size(const void *piece) {
    const span *const s = piece;
    return (uint64_t)(s->end - s->next + s->size_error);
}

/* Some of these domains do not exist. */
static int32_t span_domain(const void *piece) {
    return (int32_t)(((const span *)piece)->end % 5) - 2;
}

static void span_destroy(void *piece) {
    spans_alive--;
    free(piece);
}

rill_spliterator_def span_def(uint32_t characteristics) {
    return (rill_spliterator_def){.struct_size = sizeof(rill_spliterator_def),
                                  .type = RILL_TYPE(int64_t),
                                  .characteristics = characteristics | RILL_SPLIT_ORDERED,
                                  .try_advance = span_advance,
                                  .try_split = span_split,
                                  .estimate_size = span_size,
                                  .domain = span_domain,
                                  .destroy = span_destroy};
}

rill_stream span_stream(span value, uint32_t characteristics) {
    const rill_spliterator_def def = span_def(characteristics);
    return rill_of_spliterator(&def, span_new(value));
}

static const int64_t *values(void) {
    static int64_t all[SAMPLE_MOST];
    if (!all[1])
        for (int64_t i = 0; i < SAMPLE_MOST; i++) all[i] = i;
    return all;
}

static char path[] = "sample-XXXXXX";
static rill_node *node;

__attribute__((destructor)) static void clean_up(void) {
    (void)unlink(path);
    rill_node_free(node);
}

static rill_stream of_file(size_t n) {
    static int file = -1;
    if (file < 0) file = mkstemp(path);
    CHECK(ftruncate(file, 0) == 0 && pwrite(file, values(), n * 8, 0) == (ssize_t)(n * 8));
    return rill_of_raw(path, "=i8");
}

static rill_stream of_node(int64_t n) {
    rill_stream s = rill_range(0, n);
    rill_node_free(node);
    node = NULL;
    const rill_status status = rill_to_node(rill_grain(rill_threads(&s, 2), 3), &node);
    return status ? rill_stream_failed(status) : rill_of_node(node);
}

static rill_stream of_builder(size_t n) {
    rill_builder *const b = rill_builder_new(RILL_TYPE(int64_t));
    for (size_t i = 0; i < n / 2; i++) (void)rill_builder_add(b, values() + i);
    (void)rill_builder_add_many(b, values() + n / 2, n - n / 2);
    return rill_builder_build(b);
}

static rill_stream with_stage(sample_kind kind, const int64_t *n) {
    static const int64_t zero = 0;
    rill_stream s;
    if (kind == SAMPLE_ITERATE) {
        s = rill_iterate(&zero, next, NULL);
        return *rill_limit(&s, (uint64_t)*n);
    }
    if (kind == SAMPLE_STATEFUL) {
        s = rill_range(-5, *n);
        return *rill_drop_while(&s, below, &zero);
    }
    s = rill_range(0, *n + 5);
    if (kind == SAMPLE_PUSHED) return *rill_map_multi(&s, decade, n);
    if (kind == SAMPLE_SORTED) rill_sorted(rill_sorted_reversed(&s));
    return *rill_filter(&s, below, n);
}

static rill_stream of_concat(int64_t n) {
    rill_stream a = rill_range(0, n / 3);
    rill_stream b = rill_range(n / 3, n);
    return rill_concat(&a, &b);
}

rill_stream sample(sample_kind kind, int64_t n) {
    static span whole;
    whole = (span){.end = n};
    switch (kind) {
    case SAMPLE_ARRAY: return rill_of_i64(values(), (size_t)n);
    case SAMPLE_RANGE: return rill_range(0, n);
    case SAMPLE_TABULATE: return rill_tabulate((size_t)n, own_index, NULL);
    case SAMPLE_NODE: return of_node(n);
    case SAMPLE_FILE: return of_file((size_t)n);
    case SAMPLE_CONCAT: return of_concat(n);
    case SAMPLE_BUILDER: return of_builder((size_t)n);
    case SAMPLE_ITERATE_WHILE: return rill_iterate_while(&whole.next, below, next, &whole.end);
    case SAMPLE_PULL: return rill_of_pull(RILL_TYPE(int64_t), span_advance, &whole);
    case SAMPLE_SPLITERATOR: return span_stream(whole, 0);
    case SAMPLE_SIZED_SPLITERATOR: return span_stream(whole, RILL_SPLIT_SIZED);
    default: return with_stage(kind, &whole.end);
    }
}

rill_status expect_run(rill_stream *s, int64_t from, int64_t to) {
    rill_array got;
    const rill_status status = rill_to_array(s, &got);
    if (status) return status;
    size_t right = 0;
    while (right < got.count && ((const int64_t *)got.data)[right] == from + (int64_t)right)
        right++;
    CHECK_INT(got.count, to - from);
    CHECK_INT(right, got.count);
    rill_array_free(&got);
    return RILL_OK;
}
