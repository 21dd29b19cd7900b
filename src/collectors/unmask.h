/* For collectors of numbers that take masks. A dropped number may be a NaN, so it is replaced, and
 * never multiplied away. */
#ifndef RILL_COLLECTORS_UNMASK_H
#define RILL_COLLECTORS_UNMASK_H

#include "kernels/kernels.h"
#include "pipeline/worker.h"

#include <string.h>

typedef struct rill_unmasked {
    _Alignas(RILL_CACHE_LINE) uint64_t numbers[RILL_BATCH_MAX];
} rill_unmasked;

/* The batch's numbers, with zeros in place of the dropped. */
static inline const void *rill_dropped_as_zeros(const rill_batch *batch, size_t size,
                                                const rill_form *form, rill_unmasked *room) {
    if (!form->mask || form->zeroed) return batch->data;
    rill_kernels()->fill_dropped(batch->data, size, form->mask, batch->count, 0, room);
    return room;
}

/* The same with copies of one that is kept. */
static inline const void *rill_dropped_as_copies(const rill_batch *batch, size_t size,
                                                 const rill_form *form, rill_unmasked *room) {
    if (!form->mask) return batch->data;
    size_t kept = 0;
    uint64_t filler = 0;
    while (!form->mask[kept]) kept++;
    memcpy(&filler, (const char *)batch->data + kept * size, size);
    rill_kernels()->fill_dropped(batch->data, size, form->mask, batch->count, filler, room);
    return room;
}

#endif
