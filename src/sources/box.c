#include "sources/box.h"

#include "base/arith.h"
#include "base/error.h"
#include "base/mix.h"
#include "base/sized.h"
#include "numa/sampling.h"

rill_status rill_box_adopt(rill_box *box, const rill_box *given, size_t cell_size) {
    const rill_status status =
        rill_adopt_struct(box, sizeof *box, RILL_SIZE_THROUGH(rill_box, end), given, "box");
    if (status) return status;
    if (box->rank < 1 || box->rank > RILL_MAX_BOX_RANK)
        return rill_fail(box->rank ? RILL_ERR_LIMIT : RILL_ERR_ARGUMENT,
                         "the rank is %zu, not from 1 to %d", box->rank, RILL_MAX_BOX_RANK);
    uint64_t bytes = cell_size;
    for (size_t d = 0; d < box->rank; d++) {
        if (box->begin[d] > box->end[d] || box->end[d] > box->shape[d])
            return rill_fail(RILL_ERR_ARGUMENT,
                             "%zu to %zu is not a part of axis %zu, of %zu cells", box->begin[d],
                             box->end[d], d, box->shape[d]);
        bytes = rill_mul_saturating(bytes, rill_most(box->shape[d], 1));
    }
    if (bytes > RILL_MAX_EXTENT)
        return rill_fail(RILL_ERR_LIMIT, "the array is too large to exist");
    return RILL_OK;
}

void *rill_box_source_new(size_t size, const rill_source_ops *ops, rill_type type,
                          const rill_box *box) {
    rill_box_source *const s = rill_source_new(size, ops, type, RILL_FLAGS_ARRAY, 1);
    if (!s) return NULL;
    s->box = *box;
    s->base.rising = true;
    s->base.position_span = 1;
    for (size_t d = box->rank; d--;) {
        s->pitch[d] = s->base.position_span;
        s->base.position_span *= box->shape[d];
        s->base.extent *= box->end[d] - box->begin[d];
        s->base.parameters = rill_mix(rill_mix(s->base.parameters, box->shape[d]), box->begin[d]);
        s->base.parameters = rill_mix(s->base.parameters, box->end[d]);
    }
    s->base.leaves_gaps = rill_box_cells_before(&s->base, s->base.extent) < s->base.extent;
    return s;
}

uint64_t rill_box_cells_before(const rill_source *source, uint64_t index) {
    const rill_box_source *const s = (const rill_box_source *)source;
    if (!source->extent) return 0;
    uint64_t before = 0;
    uint64_t slab = s->base.extent;
    for (size_t d = 0; d < s->box.rank; d++) {
        const uint64_t at = index / s->pitch[d];
        if (at < s->box.begin[d]) break;
        if (at >= s->box.end[d]) return before + slab;
        slab /= s->box.end[d] - s->box.begin[d];
        before += (at - s->box.begin[d]) * slab;
        index %= s->pitch[d];
    }
    return before;
}

rill_status rill_box_layout(const rill_source *source, rill_layout *out) {
    if (!source->followed_count || !source->extent) return RILL_OK;
    const rill_followed array = source->followed[0];
    rill_layout whole;
    rill_status status =
        rill_layout_sample(&whole, array.address, array.stride, source->position_span);
    for (size_t i = 0; i < whole.count && !status; i++)
        status = rill_layout_add(out, rill_box_cells_before(source, whole.stretches[i].end),
                                 whole.stretches[i].domain);
    rill_layout_free(&whole);
    return status;
}

rill_status rill_box_open(rill_reader *reader) {
    rill_box_reader *const r = (rill_box_reader *)reader;
    r->cell = UINT64_MAX;
    if (reader->source->demand.positions) {
        r->offsets =
            rill_arena_alloc(&reader->worker->arena, reader->capacity, sizeof *r->offsets, 1);
        if (!r->offsets) return RILL_ERR_NO_MEMORY;
    }
    return RILL_OK;
}

static const rill_box_source *source_of(const rill_box_reader *r) {
    return (const rill_box_source *)r->base.source;
}

void rill_box_begin_batch(rill_box_reader *r, rill_batch *batch) {
    const rill_box_source *const s = source_of(r);
    if (r->cell != r->base.next) {
        uint64_t rest = r->cell = r->base.next;
        r->index = 0;
        for (size_t d = s->box.rank; d--;) {
            const size_t count = s->box.end[d] - s->box.begin[d];
            r->at[d] = s->box.begin[d] + rest % count;
            r->index += r->at[d] * s->pitch[d];
            rest /= count;
        }
    }
    batch->position = r->index;
}

/* Moves n steps along an axis, at most to its end, from where it carries into those before it. */
static void move(rill_box_reader *r, size_t axis, size_t n) {
    const rill_box_source *const s = source_of(r);
    for (;; axis--, n = 1) {
        r->at[axis] += n;
        r->index += n * s->pitch[axis];
        if (r->at[axis] < s->box.end[axis] || !axis) return;
        r->index -= (r->at[axis] - s->box.begin[axis]) * s->pitch[axis];
        r->at[axis] = s->box.begin[axis];
    }
}

void rill_box_next_patch(rill_box_reader *r, size_t most, rill_patch *patch) {
    const rill_box *const box = &source_of(r)->box;
    const size_t last = box->rank - 1;
    const size_t length = rill_least(box->end[last] - r->at[last], most);
    patch->rows = 1;
    patch->length = length;
    patch->pitch = box->shape[last];
    patch->index = r->index;
    for (size_t d = 0; d < RILL_MAX_BOX_RANK; d++) patch->at[d] = r->at[d];
    if (last && length == box->end[last] - box->begin[last]) {
        patch->rows = rill_least(box->end[last - 1] - r->at[last - 1], most);
        if (patch->rows * length > most) patch->rows = most / length;
        move(r, last - 1, patch->rows);
    } else {
        move(r, last, length);
    }
    r->cell += patch->rows * length;
}

void rill_box_number(const rill_box_reader *r, const rill_patch *patch, size_t first,
                     rill_batch *batch) {
    if (!r->offsets) return;
    const size_t length = patch->length;
    for (size_t row = 0; row < patch->rows; row++) {
        const uint64_t start = patch->index + row * patch->pitch - batch->position;
        uint64_t *const out = r->offsets + first + row * length;
#pragma omp simd
        for (size_t i = 0; i < length; i++) out[i] = start + i;
    }
    batch->offsets = r->offsets;
}

void rill_box_look_ahead(const rill_box_reader *r, const rill_batch *batch) {
    const rill_source *const source = r->base.source;
    rill_ahead *const ahead = &r->base.worker->ahead;
    const size_t cells = r->index - batch->position;
    rill_ahead_reset(ahead);
    /* Past a sparse batch, most of what follows is outside the box. */
    if (cells > 2 * batch->count) return;
    for (uint32_t i = 0; i < source->followed_count; i++) {
        const rill_followed array = source->followed[i];
        rill_ahead_note(ahead, array.address + batch->position * array.stride,
                        cells * array.stride);
    }
}
