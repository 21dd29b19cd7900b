#include "base/type.h"
#include "containers/array.h"
#include "exec/materialize.h"
#include "ops/sort/sort.h"

#include <rill/sort.h>

typedef enum basis { NATURAL, BY_KEY, BY_COMPARATOR } basis;

typedef struct sorted_stage {
    rill_stage base;
    basis basis;
    bool reversed;
} sorted_stage;

static rill_status sort_into(const sorted_stage *stage, rill_run *run, const void *in, size_t n,
                             rill_array *out) {
    const rill_type type = stage->base.input;
    const rill_kernel *const kernel = stage->basis == NATURAL ? NULL : &stage->base.kernel;
    rill_status status = rill_array_new(out, n, type);
    if (status || !n) return status;
    if (stage->basis == BY_COMPARATOR) return rill_merge_sort(run, kernel, in, n, out->data);
    const rill_ordering o = rill_ordering_of(type, kernel, stage->reversed);
    if (!kernel && type.size == 1) return rill_counting_sort(run, &o, in, n, out->data);
    bool done;
    status = rill_copy_presorted(run, &o, in, n, out->data, &done);
    return status || done ? status : rill_sample_sort(run, &o, in, n, out->data);
}

static rill_status barrier(const rill_stage *stage, rill_run *run, const rill_segment *upstream,
                           rill_source **out) {
    const void *const bare = rill_segment_elements(upstream);
    rill_array gathered = {0};
    rill_status status = bare ? RILL_OK : rill_segment_to_array(run, upstream, &gathered);
    if (status) return status;
    rill_array result;
    status = sort_into((const sorted_stage *)stage, run, bare ? bare : gathered.data,
                       bare ? upstream->extent : gathered.count, &result);
    rill_array_free(&gathered);
    if (status) {
        rill_array_free(&result);
        return rill_stage_failed(stage, status);
    }
    *out = rill_array_source(&result);
    return *out ? RILL_OK : RILL_ERR_NO_MEMORY;
}

enum { TRAITS = RILL_STAGE_NEEDS_ALL | RILL_STAGE_RENUMBERS | RILL_STAGE_ONLY_REORDERS };

#define OTHER_ORDER(text)                                                                        \
    {                                                                                            \
        .name = (text), .traits = TRAITS, .sets = RILL_FLAG_ORDERED, .clears = RILL_FLAG_SORTED, \
        .barrier = barrier                                                                       \
    }

static const rill_stage_ops natural = {.name = "sorted",
                                       .traits = TRAITS,
                                       .sets = RILL_FLAG_ORDERED | RILL_FLAG_SORTED,
                                       .barrier = barrier};
static const rill_stage_ops reversed = OTHER_ORDER("sorted_reversed");
static const rill_stage_ops by_key = OTHER_ORDER("sorted_by_key");
static const rill_stage_ops by_key_reversed = OTHER_ORDER("sorted_by_key_reversed");
static const rill_stage_ops by_comparator = OTHER_ORDER("sorted_by");

static rill_status check(const sorted_stage *stage) {
    const char *const name = stage->base.ops->name;
    if (stage->basis == NATURAL && stage->base.input.kind == RILL_RECORD)
        return rill_fail(RILL_ERR_TYPE,
                         "%s: records have no natural order; sort them by a key or a comparator",
                         name);
    if (stage->base.input_flags & RILL_FLAG_ENDLESS)
        return rill_fail(RILL_ERR_ENDLESS,
                         "%s would never end, as the stream is endless; add a limit", name);
    const rill_status status =
        stage->basis == BY_KEY ? rill_type_check(stage->base.kernel.output) : RILL_OK;
    return status ? rill_stage_failed(&stage->base, status) : RILL_OK;
}

static rill_stream *add(rill_stream *s, const rill_stage_ops *ops, basis by, const void *kernel,
                        const void *ctx) {
    sorted_stage *const stage =
        by == NATURAL ? rill_append(s, ops, sizeof *stage)
                      : rill_append_kernel(s, ops, sizeof *stage, kernel, ctx, RILL_TAKES);
    if (!stage) return s;
    const rill_flags in_order = RILL_FLAG_ORDERED | RILL_FLAG_SORTED;
    stage->basis = by;
    stage->reversed = ops == &reversed || ops == &by_key_reversed;
    stage->base.needless = ops == &natural && (stage->base.input_flags & in_order) == in_order;
    const rill_status status = check(stage);
    return status ? rill_stream_mark(s, status) : s;
}

rill_stream *rill_sorted(rill_stream *s) {
    return add(s, &natural, NATURAL, NULL, NULL);
}

rill_stream *rill_sorted_reversed(rill_stream *s) {
    return add(s, &reversed, NATURAL, NULL, NULL);
}

rill_stream *rill_sorted_by_key(rill_stream *s, const rill_key *key, const void *ctx) {
    return add(s, &by_key, BY_KEY, key, ctx);
}

rill_stream *rill_sorted_by_key_reversed(rill_stream *s, const rill_key *key, const void *ctx) {
    return add(s, &by_key_reversed, BY_KEY, key, ctx);
}

rill_stream *rill_sorted_by(rill_stream *s, const rill_comparator *comparator, const void *ctx) {
    return add(s, &by_comparator, BY_COMPARATOR, comparator, ctx);
}
