/* Reading chunk by chunk, on all workers at once. */
#include "base/arith.h"
#include "io/hdf5/box.h"
#include "io/hdf5/locator.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct reader {
    const rill_h5_locator *at;
    int fd;
    void *library; /* a handle, if there is no tree */
    rill_h5_trail trail;
    rill_h5_expander expander;
    uint32_t rank;                         /* with the member's axes */
    uint64_t stride[RILL_MOST_DIMENSIONS]; /* in a chunk */
    uint64_t chunk_bytes;
    /* The box, and its piece in the chunk at `corner`. */
    const rill_slice_range *box;
    uint64_t corner[H5S_MAX_RANK];
    rill_h5_span piece[RILL_MOST_DIMENSIONS];
} reader;

static rill_status open_reader(const char *path, int fd, const void *locator, void **handle) {
    const rill_h5_locator *const at = locator;
    reader *const r = calloc(1, sizeof *r);
    if (!r) return rill_h5_no_memory();
    r->at = at;
    r->fd = fd;
    r->rank = at->rank + at->values.rank;
    r->chunk_bytes = at->values.record;
    for (uint32_t k = at->rank; k--; r->chunk_bytes *= at->chunk[k]) r->stride[k] = r->chunk_bytes;
    memcpy(r->stride + at->rank, at->values.stride, at->values.rank * sizeof *r->stride);
    const rill_status status =
        at->tree.rank ? RILL_OK : rill_h5_library_ops.open(path, fd, locator, &r->library);
    if (status)
        free(r);
    else
        *handle = r;
    return status;
}

static void close_reader(void *handle) {
    reader *const r = handle;
    if (r->library) rill_h5_library_ops.close(r->library);
    rill_h5_trail_free(&r->trail);
    rill_h5_expander_free(&r->expander);
    free(r);
}

static rill_status name_damage(const reader *r) {
    char corner[H5S_MAX_RANK * 22] = "";
    for (uint32_t k = 0; k < r->at->rank; k++)
        (void)sprintf(corner + strlen(corner), "%s%" PRIu64, k ? ", " : "", r->corner[k]);
    return rill_fail(RILL_ERR_IO, "cannot be read: the chunk at [%s] is damaged: it %s", corner,
                     rill_last_error());
}

/* Returns the bytes of a chunk from the piece's first value to its last, and sets *dense if they
 * are all wanted, just as they lie. */
static uint64_t reach(const reader *r, bool *dense) {
    uint64_t bytes = r->at->values.dtype.size;
    *dense = true;
    for (const rill_h5_span *a = r->piece + r->rank; a-- > r->piece;) {
        *dense &= a->count == 1 || (a->from == bytes && a->to == bytes);
        bytes += (a->count - 1) * a->from;
    }
    return bytes;
}

static void fill_piece(const reader *r, uint8_t *to) {
    rill_h5_span axis[RILL_MOST_DIMENSIONS];
    for (uint32_t k = 0; k < r->rank; k++)
        axis[k] = (rill_h5_span){r->piece[k].count, 0, r->piece[k].to};
    rill_h5_copy(axis, r->rank, r->at->values.dtype.size, (const uint8_t *)&r->at->fill, to);
}

static rill_status load(reader *r, uint64_t offset, uint64_t bytes) {
    rill_h5_buffer *const to = r->expander.buffer;
    const rill_status status = rill_h5_reserve(to, bytes);
    return status ? status : rill_h5_read_bytes(r->fd, offset, bytes, to->data);
}

/* `first` is the offset of the piece in its chunk. */
static rill_status read_piece(reader *r, uint64_t first, uint8_t *to) {
    const rill_h5_locator *const at = r->at;
    rill_h5_chunk chunk;
    rill_status status = r->library
                             ? rill_h5_fetch(r->library, r->corner, r->expander.buffer, &chunk)
                             : rill_h5_tree_search(&at->tree, r->fd, &r->trail, at->chunk,
                                                   at->extent, r->corner, &chunk);
    if (status) return status;
    if (!chunk.size) {
        fill_piece(r, to);
        return RILL_OK;
    }
    bool dense;
    const uint64_t bytes = reach(r, &dense);
    const uint8_t *from;
    if (!r->library && !at->filters.count && chunk.size == r->chunk_bytes) {
        if (dense) return rill_h5_read_bytes(r->fd, chunk.offset + first, bytes, to);
        if ((status = load(r, chunk.offset + first, bytes))) return status;
        from = r->expander.buffer->data;
    } else {
        if (!r->library && (status = load(r, chunk.offset, chunk.size))) return status;
        uint8_t *decoded = dense && bytes == r->chunk_bytes ? to : NULL;
        status = rill_h5_expand(&r->expander, &at->filters, chunk.skipped, chunk.size,
                                r->chunk_bytes, &decoded);
        if (status) return status == RILL_ERR_IO ? name_damage(r) : status;
        from = decoded + first;
    }
    if (from != to) rill_h5_copy(r->piece, r->rank, at->values.dtype.size, from, to);
    return RILL_OK;
}

/* Cuts the box at the chunks' edges, along axis k and those after it. */
static rill_status read_pieces(reader *r, uint32_t k, uint64_t first, uint8_t *to) {
    const rill_h5_locator *const at = r->at;
    if (k == at->rank) return read_piece(r, first, to);
    const rill_slice_range range = r->box[k];
    const uint64_t stored = rill_h5_stored(range, at->extent[k]);
    rill_status status = RILL_OK;
    for (uint64_t i = 0; i < stored && !status; i += r->piece[k].count) {
        const uint64_t index = range.start + i * (uint64_t)range.step;
        const uint64_t into = index % at->chunk[k];
        r->corner[k] = index - into;
        r->piece[k].count =
            rill_least(stored - i, rill_divide_up(at->chunk[k] - into, (uint64_t)range.step));
        status = read_pieces(r, k + 1, first + into * r->stride[k], to + i * r->piece[k].to);
    }
    return status;
}

static rill_status read_box(void *handle, const rill_slice_range *box, void *out) {
    reader *const r = handle;
    const rill_h5_locator *const at = r->at;
    const size_t size = at->values.dtype.size;
    uint64_t count = 1;
    uint64_t first = at->values.offset;
    bool padded = false;
    r->box = box;
    for (uint32_t k = r->rank; k--; count *= box[k].count) {
        r->piece[k] =
            (rill_h5_span){box[k].count, r->stride[k] * (uint64_t)box[k].step, count * size};
        if (k < at->rank)
            padded |= rill_h5_stored(box[k], at->extent[k]) < box[k].count;
        else
            first += box[k].start * r->stride[k];
    }
    if (padded) rill_h5_fill(&at->fill, size, count, out);
    return read_pieces(r, 0, first, out);
}

const rill_chunk_ops rill_h5_chunk_ops = {open_reader, read_box, close_reader};
