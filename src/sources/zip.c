#include "sources/zip.h"

#include "base/spare.h"
#include "base/type.h"
#include "kernels/strided_copy.h"
#include "pipeline/array.h"
#include "pipeline/pair.h"
#include "sources/places.h"

#include <rill/view.h>

void rill_zip_destroy(rill_source *source) {
    rill_zip_source *const z = (rill_zip_source *)source;
    for (size_t side = 0; side < RILL_ZIP_SIDES; side++) {
        rill_plan_free(&z->plans[side]);
        rill_pipeline_free(z->sides[side]);
    }
    if (z->run) rill_run_finish(z->run);
    rill_spare_give(z->run);
}

rill_status rill_zip_open_buffer(rill_reader *reader) {
    const rill_type pair = reader->source->type;
    void *const buffer =
        rill_arena_zeroed(&reader->worker->arena, reader->capacity * pair.size, pair.align);
    ((rill_buffered_reader *)reader)->buffer = buffer;
    return buffer ? RILL_OK : RILL_ERR_NO_MEMORY;
}

void rill_zip_place(rill_reader *reader, size_t side, size_t first, const rill_batch *batch) {
    const rill_zip_source *const z = (const rill_zip_source *)reader->source;
    const rill_type own = z->sides[side]->type;
    const size_t stride = z->base.type.size;
    const size_t offset = side ? rill_pair_offset(z->sides[0]->type, own) : 0;
    char *const pairs = ((rill_buffered_reader *)reader)->buffer;
    rill_copy_strided(pairs + first * stride + offset, stride, batch->data, (ptrdiff_t)own.size,
                      own.size, batch->count);
}

rill_status rill_zip_check_places(const rill_reader *reader, size_t first,
                                  const rill_batch *batch) {
    if (!reader->source->demand.places || !batch->count) return RILL_OK;
    const uint64_t shift = batch->position - (reader->next + first);
    uint64_t wrong = batch->offsets ? 0 : shift;
    for (size_t i = 0; batch->offsets && i < batch->count; i++)
        wrong |= shift + batch->offsets[i] - i;
    return wrong ? rill_refuse_misplaced() : RILL_OK;
}

/* Whether the planner will leave one stateless element for each index. It turns a skip or a limit
 * into a range of indexes if only pure maps come before it. */
static bool is_one_to_one(const rill_pipeline *p) {
    const rill_flags needed = RILL_FLAG_INDEXED | RILL_FLAGS_SIZE;
    const uint32_t barred = RILL_STAGE_STATEFUL | RILL_STAGE_NEEDS_ALL | RILL_STAGE_RENUMBERS;
    if ((p->source->flags & (needed | RILL_FLAG_COARSE)) != needed) return false;
    bool pure = true;
    for (size_t i = 0; i < p->stage_count; i++) {
        const uint32_t traits = p->stages[i]->traits;
        if (pure && (traits & RILL_STAGE_SLICES)) continue;
        if (!(traits & RILL_STAGE_ONE_TO_ONE) || (traits & barred)) return false;
        pure = pure && (traits & RILL_STAGE_PURE);
    }
    return p->flags & RILL_FLAG_SIZED;
}

static uintptr_t signature_of(const rill_pipeline *p) {
    uintptr_t signature = p->source->signature;
    for (size_t i = 0; i < p->stage_count; i++)
        signature += rill_kernel_signature(&p->stages[i]->kernel);
    return signature;
}

static rill_status check(rill_stream *first, rill_stream *second) {
    rill_status status = rill_stream_status(first);
    if (!status) status = rill_stream_status(second);
    if (status) return status;
    if (first == second)
        return rill_fail(RILL_ERR_CONSUMED, "zip: one stream cannot be both sides");
    const rill_pipeline *const a = rill_pipeline_of(first);
    const rill_pipeline *const b = rill_pipeline_of(second);
    if (rill_most(a->source->nesting, b->source->nesting) >= RILL_MAX_NESTING)
        return rill_fail(RILL_ERR_LIMIT, "zip: streams are nested more than %d deep",
                         RILL_MAX_NESTING);
    status = rill_type_check(rill_pair_type(a->type, b->type));
    return status ? rill_fail_within(status, "zip") : RILL_OK;
}

/* The elements of a pipeline that is a bare array of doubles. Otherwise null. */
static const double *bare_doubles(const rill_pipeline *p) {
    if (p->stage_count || p->type.kind != RILL_F64) return NULL;
    const rill_segment all = rill_segment_of(p->source);
    return rill_segment_elements(&all);
}

/* A zip of a and b that does not yet own them, and the two places where it will. */
static rill_source *describe(const rill_pipeline *a, const rill_pipeline *b,
                             rill_pipeline ***sides) {
    const double *const x = bare_doubles(a);
    const double *const y = bare_doubles(b);
    if (x && y) return rill_zip_arrays(x, y, rill_least(a->size, b->size), sides);
    const bool indexed = is_one_to_one(a) && is_one_to_one(b);
    rill_flags flags =
        a->flags & b->flags & (RILL_FLAG_ORDERED | RILL_FLAG_SIZED | RILL_FLAG_ENDLESS);
    if (indexed) flags |= RILL_FLAG_INDEXED | RILL_FLAGS_SIZE;
    rill_zip_source *const z =
        rill_source_new(sizeof *z, indexed ? &rill_zip_indexed_ops : &rill_zip_pulled_ops,
                        rill_pair_type(a->type, b->type), flags,
                        flags & RILL_FLAG_SIZED ? rill_least(a->size, b->size) : 0);
    if (!z) return NULL;
    z->base.signature = signature_of(a) + signature_of(b);
    z->base.nesting = 1 + (uint32_t)rill_most(a->source->nesting, b->source->nesting);
    z->base.masks = a->source->masks || b->source->masks;
    z->base.misplaces =
        rill_leaves_gaps(a) || rill_leaves_gaps(b) || rill_misplaces(a) || rill_misplaces(b);
    z->base.stored = a->source->stored || b->source->stored;
    *sides = z->sides;
    return &z->base;
}

static rill_stream zip(rill_stream *first, rill_stream *second) {
    const rill_status status = check(first, second);
    const rill_pipeline *const a = rill_pipeline_of(first);
    const rill_pipeline *const b = rill_pipeline_of(second);
    rill_pipeline **sides = NULL;
    rill_source *const z = status ? NULL : describe(a, b, &sides);
    if (!z) {
        const rill_stream failed = rill_stream_failed(status ? status : RILL_ERR_NO_MEMORY);
        rill_close(first);
        rill_close(second);
        return failed;
    }
    const rill_settings settings =
        a->settings.parallel || !b->settings.parallel ? a->settings : b->settings;
    (void)rill_pipeline_take(first, &sides[0]);
    (void)rill_pipeline_take(second, &sides[1]);
    const rill_stream s = rill_stream_from(z);
    if (rill_pipeline_of(&s)) rill_pipeline_of(&s)->settings = settings;
    return s;
}

rill_stream rill_zip(rill_stream *first, rill_stream *second) {
    return rill_stream_of_two(first, second, zip);
}
