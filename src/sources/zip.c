#include "sources/zip.h"

#include "base/spare.h"
#include "base/type.h"
#include "containers/array.h"
#include "exec/kinship.h"
#include "kernels/strided_copy.h"
#include "pipeline/pair.h"
#include "sources/places.h"

#include <rill/view.h>

#include <inttypes.h>
#include <stdio.h>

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

rill_status rill_zip_refuse_longer(const rill_pipeline *longer, size_t side, uint64_t pairs) {
    static const char *const names[RILL_ZIP_SIDES] = {"first", "second"};
    char size[32];
    (void)snprintf(size, sizeof size, "has %" PRIu64, longer->size);
    return rill_fail(RILL_ERR_ARGUMENT,
                     "zip_strict: the %s stream has %" PRIu64 " element%s, but the %s %s",
                     names[!side], pairs, pairs == 1 ? "" : "s", names[side],
                     longer->flags & RILL_FLAG_SIZED     ? size
                     : longer->flags & RILL_FLAG_ENDLESS ? "is endless"
                                                         : "has more");
}

/* Whether it has all of its shard's elements. */
static bool is_full_shard(const rill_pipeline *p) {
    const rill_shard_info shard = p->shard;
    return shard.count && (p->flags & RILL_FLAG_SIZED) &&
           p->size ==
               rill_shard_start(shard, shard.index + 1) - rill_shard_start(shard, shard.index);
}

/* As far as they are known. Some shards of unequal streams are equally long, but out of step. */
static rill_status check_lengths(const rill_pipeline *a, const rill_pipeline *b) {
    if (is_full_shard(a) && is_full_shard(b) && a->shard.count == b->shard.count &&
        a->shard.whole != b->shard.whole)
        return rill_fail(RILL_ERR_ARGUMENT,
                         "zip_strict: the first stream is a shard of %" PRIu64
                         " elements, but the second of %" PRIu64,
                         a->shard.whole, b->shard.whole);
    const rill_pipeline *const sides[RILL_ZIP_SIDES] = {a, b};
    for (size_t side = 0; side < RILL_ZIP_SIDES; side++) {
        const rill_pipeline *const own = sides[side];
        const rill_pipeline *const other = sides[!side];
        if ((other->flags & RILL_FLAG_SIZED) &&
            (own->flags & RILL_FLAG_SIZED ? own->size > other->size
                                          : own->flags & RILL_FLAG_ENDLESS))
            return rill_zip_refuse_longer(own, side, other->size);
    }
    return RILL_OK;
}

/* The elements of a pipeline that is a bare array of doubles. Otherwise null. */
static const double *bare_doubles(const rill_pipeline *p) {
    if (p->stage_count || p->type.kind != RILL_F64) return NULL;
    const rill_segment all = rill_segment_of(p->source);
    return rill_segment_elements(&all);
}

/* A zip of a and b that does not yet own them, and the two places where it will. */
static rill_source *describe(const rill_pipeline *a, const rill_pipeline *b, bool strict,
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
    z->strict = strict && !(flags & RILL_FLAG_SIZED);
    *sides = z->sides;
    return &z->base;
}

static rill_stream zip(rill_stream *first, rill_stream *second, bool strict) {
    rill_status status = check(first, second);
    const rill_pipeline *const a = rill_pipeline_of(first);
    const rill_pipeline *const b = rill_pipeline_of(second);
    if (!status && strict) status = check_lengths(a, b);
    rill_pipeline **sides = NULL;
    rill_source *const z = status ? NULL : describe(a, b, strict, &sides);
    if (!z) {
        const rill_stream failed = rill_stream_failed(status ? status : RILL_ERR_NO_MEMORY);
        rill_close(first);
        rill_close(second);
        return failed;
    }
    const rill_settings settings =
        a->settings.parallel || !b->settings.parallel ? a->settings : b->settings;
    const rill_members members = rill_members_of_pair(a->type, a->members, b->type, b->members);
    (void)rill_pipeline_take(first, &sides[0]);
    (void)rill_pipeline_take(second, &sides[1]);
    const rill_stream s = rill_stream_knowing(rill_stream_from(z), members);
    if (rill_pipeline_of(&s)) rill_pipeline_of(&s)->settings = settings;
    return s;
}

static rill_stream zip_to_shorter(rill_stream *first, rill_stream *second) {
    return zip(first, second, false);
}

static rill_stream zip_strict(rill_stream *first, rill_stream *second) {
    return zip(first, second, true);
}

rill_stream rill_zip(rill_stream *first, rill_stream *second) {
    return rill_stream_of_two(first, second, zip_to_shorter);
}

rill_stream rill_zip_strict(rill_stream *first, rill_stream *second) {
    return rill_stream_of_two(first, second, zip_strict);
}
