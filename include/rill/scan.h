/* Prefix scans: running totals that can be computed in parallel. These are intermediate operations,
 * under the rules of <rill/stream.h>.
 *
 * Each gives one element for each that it takes. An inclusive scan gives the total up to and with
 * that element, and an exclusive one the total before it. The bits are the same sequentially, at
 * any thread count and with any grain. Scans are lazy on an endless stream. A parallel one may hold
 * its whole input, unless that is an array, which rill_copy_into may then overwrite in place. */
#ifndef RILL_SCAN_H
#define RILL_SCAN_H

#include <rill/stream.h>

RILL_BEGIN_DECLS

/* Running sums of a numeric stream. Signed integers give i64 and unsigned ones u64, and a sum that
 * is to be given but does not fit is RILL_ERR_OVERFLOW. Floats give f64: each sum is exact and then
 * rounded once, and a zero is +0. The exclusive form starts with 0. */
RILL_API rill_stream *rill_prefix_sum(rill_stream *s);
RILL_API rill_stream *rill_prefix_sum_exclusive(rill_stream *s);

/* Running totals under an associative operator, which need not commute, and runs about twice an
 * element. How its calls are grouped depends on the elements' indexes alone. `seed` is an element,
 * which is copied now and applied once, leftmost. It may be null in the inclusive form. The
 * exclusive form starts with it, and a null one is RILL_ERR_ARGUMENT. */
RILL_API rill_stream *rill_prefix_scan(rill_stream *s, const rill_reducer *op, const void *ctx,
                                       const void *seed);
RILL_API rill_stream *rill_prefix_scan_exclusive(rill_stream *s, const rill_reducer *op,
                                                 const void *ctx, const void *seed);

RILL_END_DECLS

#endif
