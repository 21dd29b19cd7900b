#include "io/hdf5/tiles.h"

#include "base/arith.h"

#include <string.h>

/* libhdf5 takes some kilobytes for each chunk of a read. */
enum { USUAL_BYTES = 1 << 20, USUAL_CHUNKS = 1024, MOST_BYTES = 256 << 20 };

static uint64_t stride_of(rill_slice_range r) {
    return r.step < 0 ? -(uint64_t)r.step : (uint64_t)r.step;
}

static uint64_t tile_bytes(const rill_tiling *t) {
    uint64_t bytes = t->size;
    for (uint32_t a = 0; a < t->rank; a++)
        bytes = rill_mul_saturating(
            bytes,
            rill_least(t->slice[a].count, rill_divide_up(t->block[a], stride_of(t->slice[a]))));
    return bytes;
}

/* Lengthens the tile towards that size, from the last axis on. */
static void grow(rill_tiling *t, uint64_t wanted) {
    for (uint32_t a = t->rank; a--;) {
        const rill_slice_range r = t->slice[a];
        const uint64_t times = rill_most(wanted / rill_most(tile_bytes(t), 1), 1);
        t->block[a] = rill_least(rill_mul_saturating(t->block[a], times), t->shape[a]);
        if (rill_divide_up(t->block[a], stride_of(r)) < r.count) break;
        t->block[a] = t->shape[a];
    }
}

void rill_tiling_choose(rill_tiling *t, const rill_h5_dataset *d, bool any_order) {
    memcpy(t->block, d->chunk, sizeof t->block);
    const uint64_t one_chunk = tile_bytes(t);
    bool spans = false;
    for (uint32_t a = 0; a < t->rank && !any_order; a++) {
        if (spans) t->block[a] = t->shape[a];
        spans |= d->chunk[a] > 1 && t->slice[a].count > 1;
    }
    /* Bounded memory outranks decoding once, but libhdf5 holds one chunk in any case. */
    if (tile_bytes(t) > rill_most(MOST_BYTES, one_chunk)) {
        for (uint32_t a = 0; a < t->rank; a++) t->block[a] = 1;
        grow(t, MOST_BYTES);
    } else if (d->chunked) {
        grow(t, rill_least(USUAL_BYTES, rill_mul_saturating(one_chunk, USUAL_CHUNKS)));
    } else {
        grow(t, USUAL_BYTES);
    }
}

static uint64_t coordinate(rill_slice_range r, uint64_t i) {
    return r.start + i * (uint64_t)r.step;
}

void rill_tile_locate(const rill_tiling *t, uint64_t index, rill_tile *tile) {
    uint64_t part = t->count; /* elements in the tiles that are still in question */
    tile->first = 0;
    for (uint32_t a = 0; a < t->rank; a++) {
        const rill_slice_range r = t->slice[a];
        const uint64_t each = part / r.count;
        const uint64_t i = (index - tile->first) / each;
        const uint64_t into = coordinate(r, i) % t->block[a];
        const uint64_t below = into / stride_of(r);
        const uint64_t above = (t->block[a] - 1 - into) / stride_of(r);
        const uint64_t begin = i - rill_least(i, r.step > 0 ? below : above);
        const uint64_t end = rill_least(i + 1 + (r.step > 0 ? above : below), r.count);
        tile->box[a] = (rill_slice_range){coordinate(r, begin), r.step, end - begin};
        tile->first += begin * each;
        part = (end - begin) * each;
    }
    tile->count = part;
}

/* Reverses, in each run of `length` items of `item` bytes, the order of the items. */
static void reverse(char *data, size_t bytes, size_t length, size_t item) {
    for (char *run = data; run < data + bytes; run += length * item)
        for (char *low = run, *high = run + (length - 1) * item; low < high;
             low += item, high -= item)
            for (size_t i = 0; i < item; i++) {
                const char kept = low[i];
                low[i] = high[i];
                high[i] = kept;
            }
}

rill_status rill_tile_load(const rill_tiling *t, const rill_h5_dataset *d, rill_tile *tile) {
    rill_slice_range rising[H5S_MAX_RANK];
    for (uint32_t a = 0; a < t->rank; a++) {
        const rill_slice_range r = tile->box[a];
        rising[a] =
            r.step > 0 ? r : (rill_slice_range){coordinate(r, r.count - 1), -r.step, r.count};
    }
    const rill_status status = rill_h5_read(d, rising, tile->data);
    size_t item = t->size;
    for (uint32_t a = t->rank; !status && a--; item *= tile->box[a].count)
        if (tile->box[a].step < 0)
            reverse(tile->data, tile->count * t->size, tile->box[a].count, item);
    return status;
}

void rill_tile_positions(const rill_tiling *t, const rill_tile *tile, uint64_t at, size_t n,
                         uint64_t *out) {
    const rill_slice_range row = tile->box[t->rank - 1];
    for (size_t done = 0; done < n;) {
        uint64_t position = 0;
        uint64_t rest = at + done;
        uint64_t weight = 1;
        for (uint32_t a = t->rank; a--; weight *= t->shape[a]) {
            position += coordinate(tile->box[a], rest % tile->box[a].count) * weight;
            rest /= tile->box[a].count;
        }
        const size_t run = rill_least(n - done, row.count - (at + done) % row.count);
        for (size_t i = 0; i < run; i++) out[done++] = position + i * (uint64_t)row.step;
    }
}
