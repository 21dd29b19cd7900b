#include "sources/concat.h"

#include "base/memory.h"
#include "base/spare.h"
#include "base/type.h"
#include "exec/kinship.h"
#include "sources/places.h"

#include <rill/source.h>

#include <string.h>

static bool has_trait(const rill_pipeline *p, uint32_t traits) {
    for (size_t i = 0; i < p->stage_count; i++)
        if (p->stages[i]->traits & traits) return true;
    return false;
}

uint64_t rill_concat_substream_span(const rill_pipeline *substream) {
    const rill_source *const source = substream->source;
    if (has_trait(substream, RILL_STAGE_RENUMBERS)) return 0;
    if (source->position_span) return source->position_span;
    if (source->ops == &rill_concat_pulled_ops) return 0;
    return source->flags & (RILL_FLAG_SIZED | RILL_FLAG_INDEXED) ? source->extent : 0;
}

void rill_concat_destroy(rill_source *source) {
    rill_concat_source *const c = (rill_concat_source *)source;
    while (c->first) {
        rill_concat_substream *const substream = c->first;
        c->first = substream->next;
        rill_plan_free(&substream->plan);
        rill_pipeline_free(substream->pipeline);
        free(substream);
    }
    if (c->run) rill_run_finish(c->run);
    free(c->run);
    free(c->table);
}

static bool is_bare_concat(const rill_pipeline *p) {
    return !p->stage_count && (p->source->ops == &rill_concat_indexed_ops ||
                               p->source->ops == &rill_concat_pulled_ops);
}

/* Moves the close handlers of `from` after those of `to`. */
static bool move_closers(rill_pipeline *to, rill_pipeline *from) {
    if (!from->closer_count) return true;
    if (!rill_spare_reserve(&to->closers, &to->closer_capacity,
                            to->closer_count + from->closer_count, sizeof *to->closers))
        return false;
    memcpy(to->closers + to->closer_count, from->closers, from->closer_count * sizeof *to->closers);
    to->closer_count += from->closer_count;
    from->closer_count = 0;
    return true;
}

static void link_substreams(rill_concat_source *c, rill_concat_substream *first,
                            rill_concat_substream *last, size_t count, uint32_t nesting) {
    *(c->last ? &c->last->next : &c->first) = first;
    c->last = last;
    c->count += count;
    c->base.nesting = (uint32_t)rill_most(c->base.nesting, nesting);
}

/* Takes the pipeline, on failure too. A bare concatenation gives up its substreams, so nothing
 * nests. */
static bool add(rill_concat_source *c, rill_pipeline *p) {
    c->base.signature += p->source->signature;
    if (is_bare_concat(p)) {
        rill_concat_source *const inner = (rill_concat_source *)p->source;
        const bool moved = move_closers(inner->last->pipeline, p);
        link_substreams(c, inner->first, inner->last, inner->count, inner->base.nesting);
        inner->first = NULL;
        rill_pipeline_free(p);
        return moved;
    }
    rill_concat_substream *const substream = rill_calloc(1, sizeof *substream);
    if (!substream) {
        rill_pipeline_free(p);
        return false;
    }
    for (size_t i = 0; i < p->stage_count; i++)
        c->base.signature += rill_kernel_signature(&p->stages[i]->kernel);
    substream->pipeline = p;
    link_substreams(c, substream, substream, 1, p->source->nesting + 1);
    return true;
}

static bool is_plain(const rill_pipeline *p) {
    return (p->source->flags & RILL_FLAG_INDEXED) && !(p->source->flags & RILL_FLAG_COARSE) &&
           !has_trait(p, RILL_STAGE_STATEFUL | RILL_STAGE_NEEDS_ALL | RILL_STAGE_RENUMBERS);
}

static rill_status check(const rill_pipeline *a, const rill_pipeline *b, uint64_t extent) {
    if (!rill_same_type(a->type, b->type))
        return rill_fail(RILL_ERR_TYPE, "concat: the first stream holds %s and the second %s",
                         rill_describe(a->type).text, rill_describe(b->type).text);
    if (extent > RILL_MAX_EXTENT)
        return rill_fail(RILL_ERR_LIMIT, "concat: the streams hold 2^63 elements or more");
    return RILL_OK;
}

/* Whether it is known to stop short of the positions that it takes up. */
static bool ends_early(const rill_pipeline *substream) {
    return (substream->flags & RILL_FLAG_SIZED) &&
           substream->size < rill_concat_substream_span(substream);
}

/* An empty concatenation that describes a followed by b. */
static rill_status describe(const rill_pipeline *a, const rill_pipeline *b,
                            rill_concat_source **out) {
    const bool indexed = is_plain(a) && is_plain(b);
    rill_flags flags = (a->flags & b->flags & (RILL_FLAG_ORDERED | RILL_FLAG_SIZED)) |
                       ((a->flags | b->flags) & RILL_FLAG_ENDLESS);
    if (indexed) flags |= RILL_FLAG_INDEXED | (flags & RILL_FLAG_SIZED ? RILL_FLAG_SUBSIZED : 0U);
    const uint64_t extent = indexed                   ? a->source->extent + b->source->extent
                            : flags & RILL_FLAG_SIZED ? a->size + b->size
                                                      : 0;
    const rill_status status = check(a, b, extent);
    if (status) return status;
    *out =
        rill_source_new(sizeof **out, indexed ? &rill_concat_indexed_ops : &rill_concat_pulled_ops,
                        a->type, flags, extent);
    if (!*out) return RILL_ERR_NO_MEMORY;
    if (indexed)
        (*out)->base.position_span = rill_concat_substream_span(a) + rill_concat_substream_span(b);
    (*out)->base.leaves_gaps = rill_leaves_gaps(a) || rill_leaves_gaps(b) || ends_early(a);
    (*out)->base.masks = a->source->masks || b->source->masks;
    (*out)->base.misplaces = rill_misplaces(a) || rill_misplaces(b);
    return RILL_OK;
}

/* Takes both pipelines. */
static rill_stream join(rill_pipeline *a, rill_pipeline *b) {
    const rill_settings settings =
        a->settings.parallel || !b->settings.parallel ? a->settings : b->settings;
    const rill_members members = rill_members_of_either(a->members, b->members);
    rill_concat_source *c = NULL;
    rill_status status = describe(a, b, &c);
    if (!c) {
        rill_stream failed = rill_stream_failed(status);
        rill_pipeline_free(a);
        rill_pipeline_free(b);
        return failed;
    }
    const bool added = add(c, a);
    if (!add(c, b) || !added)
        status = rill_fail_no_memory();
    else if (c->base.nesting > RILL_MAX_NESTING)
        status = rill_fail(RILL_ERR_LIMIT,
                           "concat: more than %d concatenations with stages between them",
                           RILL_MAX_NESTING);
    rill_stream s = rill_stream_knowing(rill_stream_from(&c->base), members);
    if (!rill_pipeline_of(&s)) return s;
    rill_pipeline_of(&s)->settings = settings;
    return status ? *rill_stream_mark(&s, status) : s;
}

static rill_stream concat(rill_stream *first, rill_stream *second) {
    rill_status status = rill_stream_status(first);
    if (!status) status = rill_stream_status(second);
    if (!status && first == second)
        status = rill_fail(RILL_ERR_CONSUMED, "concat: one stream cannot be both parts");
    if (status) {
        const rill_stream failed = rill_stream_failed(status);
        rill_close(first);
        rill_close(second);
        return failed;
    }
    rill_pipeline *a;
    rill_pipeline *b;
    (void)rill_pipeline_take(first, &a);
    (void)rill_pipeline_take(second, &b);
    return join(a, b);
}

rill_stream rill_concat(rill_stream *first, rill_stream *second) {
    return rill_stream_of_two(first, second, concat);
}
