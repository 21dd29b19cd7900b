/* The leaves of a range, as a source with the range's own indexes, so that they are cut, placed and
 * joined as its elements would be. A leaf is the element of its first index; the rest have none. */
#include "exec/leaves.h"
#include "pipeline/collector.h"
#include "pipeline/pipeline.h"
#include "sources/range.h"

#include <rill/loop.h>

#include <string.h>

typedef struct leaves {
    rill_source base;
    uint64_t from;
    uint64_t grain;
} leaves;

typedef struct leaf_reader {
    rill_reader base;
    rill_leaf leaf;
} leaf_reader;

static rill_status prepare(rill_source *source, rill_demand demand) {
    ((leaves *)source)->grain = demand.settings->grain;
    return RILL_OK;
}

static rill_status advance(rill_reader *reader, size_t most, rill_batch *batch) {
    (void)most;
    const leaves *const l = (const leaves *)reader->source;
    const uint64_t begin = reader->next;
    const uint64_t length = rill_leaf_length(l->grain, begin);
    const uint64_t offset = l->grain ? begin % length : begin & (length - 1);
    const uint64_t end = rill_least(begin - offset + length, l->base.extent);
    rill_leaf *const leaf = &((leaf_reader *)reader)->leaf;
    *leaf = (rill_leaf){l->from + begin, l->from + end};
    batch->data = leaf;
    batch->count = offset == 0;
    reader->next = rill_least(end, reader->end);
    return RILL_OK;
}

static const rill_source_ops ops = {
    .name = "leaves", .reader_size = sizeof(leaf_reader), .prepare = prepare, .advance = advance};

static rill_status become_leaves(rill_pipeline *p, const char *name) {
    int64_t from;
    if (p->stage_count || !rill_range_start(p->source, &from))
        return rill_fail(RILL_ERR_ARGUMENT, "%s takes a rill_range with no stages", name);
    if (from < 0) return rill_fail(RILL_ERR_ARGUMENT, "%s: the range starts below 0", name);
    leaves *const l = rill_source_new(sizeof *l, &ops, RILL_TYPE(rill_leaf),
                                      RILL_FLAG_ORDERED | RILL_FLAG_INDEXED, p->source->extent);
    if (!l) return RILL_ERR_NO_MEMORY;
    l->base.parameters = l->from = (uint64_t)from;
    l->base.followed_count = p->source->followed_count;
    memcpy(l->base.followed, p->source->followed, sizeof l->base.followed);
    rill_source_free(p->source);
    p->source = &l->base;
    p->type = l->base.type;
    p->members = rill_members_of_pair(RILL_TYPE(size_t), (rill_members){0}, RILL_TYPE(size_t),
                                      (rill_members){0});
    p->flags = l->base.flags;
    return RILL_OK;
}

static rill_stream *leaves_for(rill_stream *s, const char *name) {
    rill_pipeline *const p = rill_pipeline_of(s);
    const rill_status status = p ? become_leaves(p, name) : RILL_OK;
    return status ? rill_stream_mark(s, status) : s;
}

rill_stream *rill_leaves(rill_stream *s) {
    return leaves_for(s, "leaves");
}

rill_status rill_collect_range(rill_stream *s, const rill_accumulator *loop,
                               const rill_combiner *combiner, const void *ctx, void *out,
                               size_t size) {
    static const char name[] = "collect_range";
    rill_collector *const c = rill_accumulating(loop, combiner, ctx, NULL);
    return rill_collect(leaves_for(s, name), rill_collector_named(c, name), out, size);
}
