/* The linear rule for quantiles, apart from how the elements that it needs are found. An ordinal is
 * an element's place in sorted order. */
#ifndef RILL_COLLECTORS_QUANTILES_H
#define RILL_COLLECTORS_QUANTILES_H

#include <rill/order.h>

typedef struct rill_fractions {
    const double *at;
    size_t count;
} rill_fractions;

/* The ordinals that some quantiles need, and room for the keys (see kernels/key.h) found there. */
typedef struct rill_ordinals {
    uint64_t total; /* of elements */
    size_t count;
    int64_t *places; /* strictly ascending */
    int64_t *keys;
} rill_ordinals;

/* Fails if there are no elements. Free the result whether or not this succeeds. */
rill_status rill_ordinals_of(rill_fractions fractions, uint64_t total, rill_ordinals *out);
void rill_ordinals_free(rill_ordinals *ordinals);

/* Writes each quantile, once the keys are known. Null `ordinals` says that an element was NaN. */
void rill_interpolate(rill_fractions fractions, const rill_ordinals *ordinals, rill_kind kind,
                      double *out);

#endif
