/* One reading of a stream of numbers, which counts their keys in and between some ranges. */
#ifndef RILL_COLLECTORS_QUANTILES_CENSUS_H
#define RILL_COLLECTORS_QUANTILES_CENSUS_H

#include "exec/drive.h"
#include "kernels/kernels.h"

#include <stdatomic.h>

/* Up to this many ranges are told apart by vector passes, and more by a search for each key. */
enum { RILL_FEW_RANGES = 12 };

typedef struct rill_key_range {
    rill_bounds keys;
    bool keep;         /* its keys are wanted, and not only their counts */
    uint32_t shift;    /* set by the census: a key's bin is its distance from the least >> shift */
    uint64_t expected; /* keys, if an earlier reading has told */
} rill_key_range;

/* What was found in a range. */
typedef struct rill_range_count {
    uint64_t before; /* keys between the previous range and this one */
    uint64_t inside;
    rill_bounds seen;
} rill_range_count;

typedef struct rill_findings {
    uint64_t total;
    bool nan;
    rill_range_count *ranges;
    uint64_t *bins; /* 2^bin_bits for each range */
} rill_findings;

typedef struct rill_census {
    const char *name;
    rill_key_range *ranges; /* ascending and disjoint */
    size_t range_count;
    int64_t *kept; /* the keys of all ranges that keep them, in any order */
    size_t room;
    /* The results. If kept_count is above `room`, then `kept` means nothing. */
    uint32_t bin_bits;
    rill_findings counts;
    _Atomic uint64_t kept_count;
} rill_census;

/* Replaces the results, which must start zeroed. */
rill_status rill_census_take(rill_census *census, rill_run *run, const rill_segment *segment);

void rill_findings_free(rill_findings *counts);

#endif
