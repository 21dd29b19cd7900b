/* A stream's spliterator: how its pieces split, and what they know of themselves. */
#include "base/fpenv.h"
#include "base/type.h"
#include "pipeline/characteristics.h"
#include "terminals/pulled.h"

#include <string.h>

/* Each buffered batch has this many more elements than the last, up to this many bytes. */
enum { BATCH_STEP = 1024, BATCH_MOST_BYTES = 1 << 25 };

static rill_status fail_null(void) {
    return rill_fail(RILL_ERR_ARGUMENT, "the iterator or a result's address is null");
}

rill_status rill_to_spliterator(rill_stream *s, rill_spliterator **out) {
    return rill_piece_open(s, "to_spliterator", false, out);
}

static rill_extent stretch_at(const rill_spliterator *sp, uint64_t index) {
    return rill_layout_at(&sp->shared->layout, sp->shared->plan.segment.first, index);
}

/* The domain boundary nearest the middle of the unread indexes, or else that middle. */
static uint64_t split_point(const rill_spliterator *sp) {
    const uint64_t middle = sp->next + (sp->end - sp->next) / 2;
    const rill_extent around = stretch_at(sp, middle);
    if (around.begin <= sp->next) return around.end < sp->end ? around.end : middle;
    return around.end < sp->end && around.end - middle < middle - around.begin ? around.end
                                                                               : around.begin;
}

/* Whatever has been read ahead comes first, so the prefix takes it, and the chain with it. */
static void split_indexes(rill_spliterator *sp, rill_spliterator *prefix) {
    const rill_spliterator blank = *prefix;
    const uint64_t at = split_point(sp);
    if (!(sp->flags & RILL_FLAG_SUBSIZED)) sp->flags &= ~(rill_flags)RILL_FLAG_SIZED;
    /* An endless flat_map may lie on either side. */
    sp->flags &= ~(rill_flags)RILL_FLAG_ENDLESS;
    *prefix = *sp;
    sp->rest = blank.rest;
    sp->spool = blank.spool;
    sp->reading = NULL;
    sp->next = prefix->end = at;
    sp->size = sp->end - at;
    prefix->size -= sp->size;
}

/* How many elements to split off by copying them. */
static uint64_t next_batch_size(rill_spliterator *sp) {
    if (sp->drained) return sp->rest.count / 2;
    if (sp->by_index) return 0;
    const uint64_t most = rill_divide_up(BATCH_MOST_BYTES, sp->spool.type.size);
    const uint64_t size = rill_least(++sp->splits * BATCH_STEP, most);
    return sp->flags & RILL_FLAG_SIZED ? rill_least(size, sp->size / 2) : size;
}

static rill_status split_elements(rill_spliterator *sp, rill_spliterator *prefix) {
    const uint64_t wanted = next_batch_size(sp);
    rill_batch batch = {.count = 1};
    while (batch.count && prefix->spool.count < wanted) {
        rill_status status = rill_piece_take(sp, wanted - prefix->spool.count, &batch);
        if (!status) status = rill_spool_add(&prefix->spool, &batch);
        if (status) return rill_piece_fail(sp, status);
    }
    prefix->rest = rill_spool_all(&prefix->spool);
    prefix->size = prefix->rest.count;
    prefix->flags = (sp->flags & RILL_FLAGS_PUBLIC) | RILL_FLAGS_SIZE;
    return RILL_OK;
}

rill_status rill_spliterator_try_split(rill_spliterator *sp, rill_spliterator **prefix) {
    if (prefix) *prefix = NULL;
    if (!sp || !prefix) return fail_null();
    if (sp->failure.status) return rill_failure_report(&sp->failure);
    rill_spliterator *const first = rill_piece_new(sp->shared);
    if (!first) return RILL_ERR_NO_MEMORY;
    rill_status status = RILL_OK;
    if (sp->by_index && !sp->drained && sp->end - sp->next > 1)
        split_indexes(sp, first);
    else
        status = split_elements(sp, first);
    if (first->by_index || first->rest.count)
        *prefix = first;
    else
        rill_spliterator_free(first);
    return status;
}

rill_status rill_spliterator_try_advance(rill_spliterator *sp, rill_batch *out) {
    if (out) *out = (rill_batch){0};
    return sp && out ? rill_piece_take(sp, SIZE_MAX, out) : fail_null();
}

static rill_status consume(rill_spliterator *sp, const rill_kernel *k) {
    for (;;) {
        rill_batch batch;
        rill_status status = rill_piece_take(sp, RILL_BATCH_MAX, &batch);
        if (!batch.count) return status;
        rill_error_retire();
        status = RILL_CALL(rill_consumer_fn, k, batch.data, batch.count);
        if (status) return rill_piece_fail(sp, rill_fail_within(status, "for_each_remaining"));
    }
}

rill_status rill_spliterator_for_each_remaining(rill_spliterator *sp, const rill_consumer *f,
                                                const void *ctx) {
    if (!sp) return fail_null();
    rill_kernel kernel;
    rill_status status = rill_kernel_adopt(&kernel, f, ctx, RILL_TAKES);
    if (!status) status = rill_type_expect("for_each_remaining", kernel.input, sp->spool.type);
    if (status) return status;
    rill_fpenv saved;
    rill_fpenv_enter(&saved);
    status = consume(sp, &kernel);
    rill_fpenv_leave(&saved);
    return status;
}

uint64_t rill_spliterator_estimate_size(const rill_spliterator *sp) {
    if (!sp) return 0;
    if (sp->flags & RILL_FLAG_SIZED) return sp->size;
    if (sp->drained) return sp->rest.count;
    const bool counts = sp->shared->plan.segment.source->flags & RILL_FLAG_SIZED;
    return counts ? sp->rest.count + (sp->end - sp->next) : RILL_UNKNOWN_SIZE;
}

uint32_t rill_spliterator_characteristics(const rill_spliterator *sp) {
    return sp ? sp->flags & RILL_FLAGS_PUBLIC : 0;
}

int32_t rill_spliterator_domain(const rill_spliterator *sp) {
    if (!sp || !sp->by_index) return RILL_NO_DOMAIN;
    /* A piece with no index left stays where its last one was. */
    const rill_extent last = stretch_at(sp, sp->end ? sp->end - 1 : 0);
    return last.begin <= sp->next ? last.domain : RILL_NO_DOMAIN;
}

/* A piece becomes a stream as any caller's spliterator does. */

static rill_status piece_advance(void *piece, void *out, size_t capacity, size_t *count) {
    rill_spliterator *const sp = piece;
    rill_batch batch;
    const rill_status status = rill_piece_take(sp, capacity, &batch);
    if (batch.count) memcpy(out, batch.data, batch.count * sp->spool.type.size);
    *count = batch.count;
    return status;
}

static rill_status piece_split(void *piece, void **prefix) {
    rill_spliterator *first;
    const rill_status status = rill_spliterator_try_split(piece, &first);
    *prefix = first;
    return status;
}

static uint64_t piece_size(const void *piece) {
    return rill_spliterator_estimate_size(piece);
}

static int32_t piece_domain(const void *piece) {
    return rill_spliterator_domain(piece);
}

static void piece_destroy(void *piece) {
    rill_spliterator_free(piece);
}

static rill_status check_streamable(const rill_spliterator *sp) {
    if (sp->failure.status) return rill_failure_report(&sp->failure);
    if (sp->shared->pipeline->source->nesting < RILL_MAX_NESTING) return RILL_OK;
    return rill_fail(RILL_ERR_LIMIT, "streams are nested more than %d deep", RILL_MAX_NESTING);
}

rill_stream rill_spliterator_stream(rill_spliterator *sp) {
    if (!sp) return rill_stream_failed(fail_null());
    const rill_status status = check_streamable(sp);
    if (status) {
        const rill_stream failed = rill_stream_failed(status);
        rill_spliterator_free(sp);
        return failed;
    }
    /* The engine shares out a source that is pulled in order better than buffered splits would. */
    const rill_spliterator_def def = {.struct_size = sizeof def,
                                      .type = sp->spool.type,
                                      .characteristics = rill_spliterator_characteristics(sp),
                                      .try_advance = piece_advance,
                                      .try_split = sp->by_index ? piece_split : NULL,
                                      .estimate_size = piece_size,
                                      .domain = piece_domain,
                                      .destroy = piece_destroy};
    const rill_stream s = rill_of_spliterator(&def, sp);
    rill_pipeline *const p = rill_pipeline_of(&s);
    if (p) {
        p->flags = p->source->flags |= sp->flags & RILL_FLAG_ENDLESS;
        p->members = sp->shared->pipeline->members;
        p->source->nesting = sp->shared->pipeline->source->nesting + 1;
    }
    return s;
}
