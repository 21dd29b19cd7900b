/* For collectors of numbers that take masks. A dropped number may be a NaN, so it is replaced, and
 * never multiplied away. */
#ifndef RILL_COLLECTORS_UNMASK_H
#define RILL_COLLECTORS_UNMASK_H

#include "kernels/exact.h"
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

/* Adds a batch to a sum, for a collector that also takes rows. */
static inline void rill_add_kept(rill_exact *sum, const rill_batch *batch, rill_type type,
                                 rill_worker *worker) {
    rill_unmasked room;
    if (worker->form.rows.first)
        rill_exact_add_rows(sum, batch->data, batch->count, &worker->form.rows, &worker->ahead);
    else
        rill_exact_add(sum, rill_dropped_as_zeros(batch, type.size, &worker->form, &room),
                       type.kind, batch->count, &worker->ahead);
}

/* The batch's numbers, with copies of one that is kept in place of the dropped. */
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
