#include "io/hdf5/box.h"

#include <string.h>

static inline void copy_each(rill_h5_span line, size_t size, const uint8_t *restrict from,
                             uint8_t *restrict to) {
    for (uint64_t i = 0; i < line.count; i++) memcpy(to + i * line.to, from + i * line.from, size);
}

static void copy_line(rill_h5_span line, size_t size, const uint8_t *from, uint8_t *to) {
    if (line.from == size && line.to == size) {
        memcpy(to, from, line.count * size);
        return;
    }
    switch (size) {
    case 1: copy_each(line, 1, from, to); break;
    case 2: copy_each(line, 2, from, to); break;
    case 4: copy_each(line, 4, from, to); break;
    default: copy_each(line, 8, from, to);
    }
}

void rill_h5_copy(const rill_h5_span *axis, uint32_t rank, size_t size, const uint8_t *from,
                  uint8_t *to) {
    while (rank && axis[rank - 1].count == 1) rank--;
    if (rank <= 1)
        copy_line(rank ? *axis : (rill_h5_span){1, size, size}, size, from, to);
    else
        for (uint64_t i = 0; i < axis->count; i++)
            rill_h5_copy(axis + 1, rank - 1, size, from + i * axis->from, to + i * axis->to);
}
