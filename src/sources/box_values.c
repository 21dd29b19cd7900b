/* The values in a box. Long rows are lent as they lie, and short ones are packed into full batches.
 */
#include "base/arith.h"
#include "base/error.h"
#include "base/type.h"
#include "kernels/strided_copy.h"
#include "sources/box.h"
#include "sources/lattice.h"

typedef struct box_values {
    rill_box_source base;
    const char *data;
} box_values;

typedef struct value_reader {
    rill_box_reader base;
    char *packed;
} value_reader;

static rill_status open_reader(rill_reader *reader) {
    const rill_type type = reader->source->type;
    value_reader *const r = (value_reader *)reader;
    r->packed = rill_arena_alloc(&reader->worker->arena, reader->capacity, type.size, type.align);
    return r->packed ? rill_box_open(reader) : RILL_ERR_NO_MEMORY;
}

static void pack(rill_box_reader *r, const box_values *s, size_t most, rill_batch *batch) {
    const size_t size = s->base.base.type.size;
    char *const out = ((value_reader *)r)->packed;
    rill_patch patch;
    batch->data = out;
    batch->count = most;
    for (size_t done = 0; done < most; done += patch.rows * patch.length) {
        rill_box_next_patch(r, most - done, &patch);
        rill_box_number(r, &patch, done, batch);
        rill_copy_strided(out + done * size, patch.length * size, s->data + patch.index * size,
                          (ptrdiff_t)(patch.pitch * size), patch.length * size, patch.rows);
    }
}

static rill_status advance(rill_reader *reader, size_t most, rill_batch *batch) {
    rill_box_reader *const r = (rill_box_reader *)reader;
    const box_values *const s = (const box_values *)reader->source;
    const rill_box *const box = &s->base.box;
    const size_t last = box->rank - 1;
    const size_t size = reader->source->type.size;
    rill_box_begin_batch(r, batch);
    if (last && (box->end[last] - box->begin[last]) * size < RILL_LENT_ROW_BYTES) {
        pack(r, s, most, batch);
    } else {
        rill_patch row;
        rill_box_next_patch(r, rill_least(most, box->end[last] - r->at[last]), &row);
        batch->data = s->data + row.index * size;
        batch->count = row.length;
    }
    reader->next += batch->count;
    rill_box_look_ahead(r, batch);
    return RILL_OK;
}

static const rill_source_ops ops = {.name = "box",
                                    .reader_size = sizeof(value_reader),
                                    .open = open_reader,
                                    .advance = advance,
                                    .layout = rill_box_layout,
                                    .indexes_before = rill_box_cells_before};

/* The same cells, with each axis that the box spans folded into the one before it. */
static rill_box with_longest_rows(const rill_box *box) {
    rill_box folded = {0};
    for (size_t d = 0; d < box->rank; d++) {
        const bool spanned = d && box->end[d] - box->begin[d] == box->shape[d];
        if (!spanned) folded.rank++;
        const size_t to = folded.rank - 1;
        folded.shape[to] = spanned ? folded.shape[to] * box->shape[d] : box->shape[d];
        folded.begin[to] = spanned ? folded.begin[to] * box->shape[d] : box->begin[d];
        folded.end[to] = spanned ? folded.end[to] * box->shape[d] : box->end[d];
    }
    return folded;
}

static rill_status adopt(rill_box *box, const void *data, const rill_box *given, rill_type type) {
    rill_status status = rill_type_check(type);
    if (!status) status = rill_box_adopt(box, given, type.size);
    if (status) return status;
    for (size_t d = 0; d < box->rank; d++)
        if (box->begin[d] == box->end[d]) return RILL_OK;
    if (!data) return rill_fail(RILL_ERR_ARGUMENT, "the array is null");
    if ((uintptr_t)data % type.align)
        return rill_fail(RILL_ERR_ARGUMENT, "%p is not aligned for %s", data,
                         rill_describe(type).text);
    return RILL_OK;
}

rill_stream rill_of_box(const void *data, const rill_box *box, rill_type type) {
    rill_box copy;
    const rill_status status = adopt(&copy, data, box, type);
    if (status) return rill_stream_failed(rill_fail_within(status, "%s", ops.name));
    const rill_box folded = with_longest_rows(&copy);
    box_values *const s = rill_box_source_new(sizeof *s, &ops, type, &folded);
    if (s) {
        s->data = data;
        rill_source_follow(&s->base.base, data, type.size);
    }
    return rill_stream_from((rill_source *)s);
}
