#include "io/tiles.h"

#include "base/arith.h"

/* libhdf5 takes some kilobytes for each chunk of a read. */
enum { USUAL_BYTES = 1 << 20, USUAL_CHUNKS = 1024, MOST_BYTES = 256 << 20 };

typedef struct choice {
    rill_chunk_axis *axis;
    uint32_t rank;
    size_t size;
    rill_mesh mesh;
} choice;

static uint64_t stride_of(rill_slice_range r) {
    return r.step < 0 ? -(uint64_t)r.step : (uint64_t)r.step;
}

static uint64_t taken(const rill_chunk_axis *a, rill_mesh mesh) {
    return rill_least(a->slice.count, rill_divide_up(a->block[mesh], stride_of(a->slice)));
}

static uint64_t bytes_of(choice c) {
    uint64_t bytes = c.size;
    for (uint32_t k = 0; k < c.rank; k++)
        bytes = rill_mul_saturating(bytes, taken(&c.axis[k], c.mesh));
    return bytes;
}

/* Lengthens the block towards that size, from the last axis on. */
static void grow(choice c, uint64_t wanted) {
    for (rill_chunk_axis *a = c.axis + c.rank; a-- > c.axis;) {
        const uint64_t times = rill_most(wanted / rill_most(bytes_of(c), 1), 1);
        a->block[c.mesh] = rill_least(rill_mul_saturating(a->block[c.mesh], times), a->length);
        if (taken(a, c.mesh) < a->slice.count) break;
        a->block[c.mesh] = a->length;
    }
}

static void choose(choice c, bool any_order) {
    rill_chunk_axis *const end = c.axis + c.rank;
    for (rill_chunk_axis *a = c.axis; a < end; a++) a->block[c.mesh] = rill_most(a->chunk, 1);
    const uint64_t one_chunk = bytes_of(c);
    bool spans = false;
    for (rill_chunk_axis *a = c.axis; a < end && !any_order; a++) {
        if (spans) a->block[c.mesh] = a->length;
        spans |= a->chunk > 1 && a->slice.count > 1;
    }
    /* Bounded memory outranks decoding once, but one chunk is held in any case. */
    if (bytes_of(c) > rill_most(MOST_BYTES, one_chunk)) {
        for (rill_chunk_axis *a = c.axis; a < end; a++) a->block[c.mesh] = 1;
        grow(c, MOST_BYTES);
    } else if (c.axis->chunk) {
        grow(c, rill_least(USUAL_BYTES, rill_mul_saturating(one_chunk, USUAL_CHUNKS)));
    } else {
        grow(c, USUAL_BYTES);
    }
}

void rill_choose_file_tiles(rill_chunk_axis *axis, uint32_t rank, size_t size, bool any_order) {
    choose((choice){axis, rank, size, RILL_TILES}, any_order);
    choose((choice){axis, rank, size, RILL_PATCHES}, true);
}

/* Narrows a box to the block of the mesh that holds its index. */
static void narrow(const rill_chunk_axis *axis, uint32_t rank, rill_mesh mesh, uint64_t index,
                   rill_block *box) {
    box->first = 0;
    for (uint32_t k = 0; k < rank; k++) {
        const rill_slice_range r = axis[k].slice;
        const uint64_t start = box->axis[k].begin;
        const uint64_t each = box->count / box->axis[k].length;
        const uint64_t i = (index - box->first) / each;
        const uint64_t into = (r.start + (start + i) * (uint64_t)r.step) % axis[k].block[mesh];
        const uint64_t below = into / stride_of(r);
        const uint64_t above = (axis[k].block[mesh] - 1 - into) / stride_of(r);
        const uint64_t begin = i - rill_least(i, r.step > 0 ? below : above);
        const uint64_t end = rill_least(i + 1 + (r.step > 0 ? above : below), box->axis[k].length);
        box->axis[k].begin = start + begin;
        box->axis[k].length = end - begin;
        box->first += begin * each;
        box->count = (end - begin) * each;
    }
}

void rill_file_tile_at(const rill_chunk_axis *axis, uint32_t rank, uint64_t index,
                       rill_block *out) {
    out->count = 1;
    for (uint32_t k = 0; k < rank; k++) {
        out->axis[k].begin = 0;
        out->axis[k].length = axis[k].slice.count;
        out->count *= axis[k].slice.count;
    }
    narrow(axis, rank, RILL_TILES, index, out);
}

void rill_patch_at(const rill_chunk_axis *axis, uint32_t rank, const rill_block *tile,
                   uint64_t index, rill_block *out) {
    out->count = tile->count;
    memcpy(out->axis, tile->axis, rank * sizeof *out->axis);
    narrow(axis, rank, RILL_PATCHES, index, out);
}
