/* Histograms and dense counts. No result depends on order, thread count or instruction set. The
 * terminals consume their stream, and write *out only on success. */
#ifndef RILL_HISTOGRAM_H
#define RILL_HISTOGRAM_H

#include <rill/moments.h>

RILL_BEGIN_DECLS

/* More bins or keys than this are RILL_ERR_LIMIT. Each takes 8 bytes, or up to 48 with weights.
 * Workers have their own while they are few, and otherwise share them. */
#define RILL_MAX_BINS ((size_t)1 << 27)

/* Where values go, as made by rill_uniform_bins or rill_explicit_bins. As in NumPy, bin i holds
 * edges[i] <= x < edges[i + 1], and the last bin holds its upper edge too. Elements are compared as
 * doubles. Bins that make no sense fail the terminal with RILL_ERR_ARGUMENT. */
typedef struct rill_bins {
    size_t count;
    double low; /* these two count only if `edges` is null */
    double high;
    const double *edges;
    uint64_t reserved[4];
} rill_bins;

/* Bins with the edges of numpy.linspace(low, high, count + 1), which must be finite and distinct.
 * If low equals high, they span 0.5 on either side. */
RILL_API rill_bins rill_uniform_bins(size_t count, double low, double high);

/* Bins between count + 1 edges that never fall, and may be infinite. The edges are copied by the
 * call that receives the bins. */
RILL_API rill_bins rill_explicit_bins(size_t count, const double *edges);

/* It owns its arrays: free them with rill_histogram_free. */
typedef struct rill_histogram {
    size_t bins;
    const double *edges; /* bins + 1 */
    uint64_t *counts;    /* one for each bin */
    uint64_t below;      /* elements under the first edge, */
    uint64_t above;      /* over the last, */
    uint64_t nan;        /* and NaN */
    /* The exact sums of those elements' weights, rounded once. Without weights, null and 0. */
    double *weights;
    double weight_below;
    double weight_above;
    double weight_nan;
    void *private_owner;
    uint64_t reserved[4];
} rill_histogram;

/* Frees the arrays and zeroes *h. Harmless on null, and twice. */
RILL_API void rill_histogram_free(rill_histogram *h);

/* The histogram of any numeric stream. */
RILL_API rill_status rill_to_histogram(rill_stream *s, rill_bins bins, rill_histogram *out);

/* The same for a stream of rill_pair, where x picks the bin and y is the weight. */
RILL_API rill_status rill_to_weighted_histogram(rill_stream *s, rill_bins bins,
                                                rill_histogram *out);

/* Sets out[k] to the number of elements that equal k, for each k below n, in a stream of integers.
 * Any other element fails it with RILL_ERR_ARGUMENT, and the message gives its value. */
RILL_API rill_status rill_count_keys(rill_stream *s, uint64_t *out, size_t n);

/* The same as collectors. */
RILL_API rill_collector *rill_binning(rill_bins bins);          /* gives a rill_histogram */
RILL_API rill_collector *rill_weighted_binning(rill_bins bins); /* gives one with weights */
RILL_API rill_collector *rill_counting_keys(size_t n);          /* gives a uint64_t[n] */

RILL_END_DECLS

#endif
