/* A guess, from a sample, at where some quantiles lie. A wrong one costs only time. */
#ifndef RILL_COLLECTORS_QUANTILES_BRACKET_H
#define RILL_COLLECTORS_QUANTILES_BRACKET_H

#include "collectors/quantiles.h"
#include "collectors/quantiles/census.h"
#include "kernels/key.h"

/* All the keys that a number of this kind can have. */
static inline rill_bounds rill_all_keys(rill_kind kind) {
    const int64_t greatest = INT64_MAX >> (64 - 8 * rill_number_size(kind));
    return (rill_bounds){~greatest, greatest};
}

/* Gives the census its first ranges: from 1 to RILL_FEW_RANGES, for which it must have room. */
rill_status rill_bracket(rill_census *census, rill_run *run, const rill_segment *segment,
                         rill_fractions fractions);

#endif
