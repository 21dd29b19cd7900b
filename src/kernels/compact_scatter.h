/* Adding a batch to many compact sums. */
#ifndef RILL_KERNELS_COMPACT_SCATTER_H
#define RILL_KERNELS_COMPACT_SCATTER_H

#include "kernels/ahead.h"
#include "kernels/terms.h"

/* An adder for an array of sums, each `stride` bytes after the last. Element i goes to ids[i].
 * With a stride of 0 there is one sum, and `ids` is not read. */
typedef struct rill_scatterer {
    rill_adder base;
    void *first;
    size_t stride;
    const uint32_t *ids;
    rill_ahead *ahead;
} rill_scatterer;

rill_scatterer rill_scatterer_for(rill_compact *first, size_t stride, const uint32_t *ids,
                                  rill_ahead *ahead);

/* Adds numbers of any kind through such an adder. */
static inline rill_status rill_compact_scatter(rill_compact *first, size_t stride,
                                               const uint32_t *ids, const void *in, rill_kind kind,
                                               size_t n, rill_ahead *ahead) {
    const rill_scatterer to = rill_scatterer_for(first, stride, ids, ahead);
    return rill_add_numbers(&to.base, in, kind, n);
}

#endif
