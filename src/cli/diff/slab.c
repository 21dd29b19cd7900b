#include "cli/diff/slab.h"

#include <inttypes.h>
#include <stdio.h>

/* Large chunks may raise a slab to CELLS_FOR_CHUNKS, however few the threads. */
enum { CELLS_A_THREAD = 1 << 20, CELLS_FOR_CHUNKS = 1 << 24, MOST_CELLS = 1 << 26 };

static uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static uint64_t greatest(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static uint64_t length_along(const diff_slab *s, size_t k) {
    return least(s->lengths[k], s->dimensions[k].length - s->start[k]);
}

uint64_t diff_slab_size(const diff_slab *s) {
    uint64_t size = 1;
    for (size_t k = 0; k < s->rank; k++) size *= length_along(s, k);
    return size;
}

rill_status diff_slab_first(diff_slab *s, const diff_variable pair[2], int threads) {
    const rill_dataset *const d = pair[0].dataset;
    *s = (diff_slab){.dimensions = d->dimensions};
    if (d->rank > RILL_SLICE_MAX_ITEMS)
        return rill_fail(RILL_ERR_LIMIT, "%s: has too many dimensions", pair[0].path);
    s->rank = d->rank;
    if (!diff_size(d)) return RILL_OK;
    uint64_t most = least((uint64_t)threads * CELLS_A_THREAD, MOST_CELLS);
    uint64_t cells = 1;
    for (size_t k = d->rank; k--; cells *= s->lengths[k]) {
        const uint64_t chunk =
            greatest(d->dimensions[k].chunk_length, pair[1].dataset->dimensions[k].chunk_length);
        const uint64_t room = greatest(most, CELLS_FOR_CHUNKS) / cells;
        s->lengths[k] = greatest(least(chunk, least(d->dimensions[k].length, room)), 1);
    }
    most = greatest(most, cells);
    for (size_t k = d->rank; k--; cells = diff_slab_size(s))
        s->lengths[k] = least(s->lengths[k] * (most / cells), d->dimensions[k].length);
    return RILL_OK;
}

bool diff_slab_next(diff_slab *s) {
    for (size_t k = s->rank; k--; s->start[k] = 0) {
        s->start[k] += length_along(s, k);
        if (s->start[k] < s->dimensions[k].length) return true;
    }
    return false;
}

const char *diff_slab_slice(const diff_slab *s, char text[DIFF_SLICE_SIZE]) {
    char *end = text;
    for (size_t k = 0; k < s->rank; k++)
        end += sprintf(end, "%s%" PRIu64 ":%" PRIu64, k ? "," : "", s->start[k],
                       s->start[k] + length_along(s, k));
    return s->rank ? text : NULL;
}

uint64_t diff_slab_position(const diff_slab *s, uint64_t i) {
    uint64_t position = 0;
    uint64_t pitch = 1;
    for (size_t k = s->rank; k--; pitch *= s->dimensions[k].length) {
        position += (s->start[k] + i % length_along(s, k)) * pitch;
        i /= length_along(s, k);
    }
    return position;
}
