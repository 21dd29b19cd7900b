/* Stable sorts from one array into another. Each writes all of `out`, or fails. */
#ifndef RILL_OPS_SORT_SORT_H
#define RILL_OPS_SORT_SORT_H

#include "exec/run.h"
#include "ops/sort/ordering.h"

/* Below this many elements, a sort by words stays on the calling thread. */
#define RILL_SORT_ALONE ((size_t)1 << 15)

/* By natural order or key. Sampled splitters cut the input into buckets that fit a cache, one
 * parallel pass moves each element to its bucket in `out`, and workers then sort whole buckets. */
rill_status rill_sample_sort(rill_run *run, const rill_ordering *o, const void *in, size_t n,
                             void *out);

/* The same on the calling thread, with working memory for all n in `domain`. `in` may be `out`. */
rill_status rill_bucket_sort(const rill_ordering *o, const void *in, size_t n, void *out,
                             int32_t domain);

/* Sorts many numbers by copying them, if they are in natural order or its reverse already. If not,
 * it clears *done and may have written to `out`, which starts a cache line. */
rill_status rill_copy_presorted(rill_run *run, const rill_ordering *o, const void *in, size_t n,
                                void *out, bool *done);

/* For the natural order of i8 and u8. */
rill_status rill_counting_sort(rill_run *run, const rill_ordering *o, const void *in, size_t n,
                               void *out);

rill_status rill_merge_sort(rill_run *run, const rill_kernel *comparator, const void *in, size_t n,
                            void *out);

#endif
