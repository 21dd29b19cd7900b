/* Exact results from pairs and vectors of doubles. Products are not rounded: each result is the
 * exact one, rounded once, so its bits depend on no order, thread count or instruction set. The
 * terminals consume their stream, write *out only on success, and give RILL_ERR_TYPE for elements
 * of another type. */
#ifndef RILL_MOMENTS_H
#define RILL_MOMENTS_H

#include <rill/collector.h>

RILL_BEGIN_DECLS

/* What rill_zip makes of two streams of doubles. Any record of two doubles will do. */
typedef struct rill_pair {
    double x;
    double y;
} rill_pair;

/* The sum of x * y over a stream of pairs: +0 for none. NaN and infinities follow IEEE arithmetic,
 * but no product of finite numbers overflows. */
RILL_API rill_status rill_dot(rill_stream *s, double *out);

/* The mean of x with the weights y, which may be negative. It is NaN if the weights add up to 0 or
 * one is not finite. RILL_ERR_EMPTY for no elements. */
RILL_API rill_status rill_weighted_mean(rill_stream *s, double *out);

/* What is undefined is NaN: with no pairs, all but the count; with one, the sample figures; the
 * correlation if x or y is constant; and all but the means of a member that is ever infinite. */
typedef struct rill_pair_summary {
    uint64_t count;
    double mean_x;
    double mean_y;
    double variance_x; /* these three are divided by count, */
    double variance_y;
    double covariance;
    double sample_variance_x; /* and these by count - 1 */
    double sample_variance_y;
    double sample_covariance;
    double correlation; /* Pearson's, never outside [-1, 1] */
    uint64_t reserved[6];
} rill_pair_summary;

/* All of the above for a stream of pairs, in one pass. An empty stream is no failure. */
RILL_API rill_status rill_summarize_pairs(rill_stream *s, rill_pair_summary *out);

/* More sums than this are RILL_ERR_LIMIT. */
#define RILL_MAX_SUMS ((size_t)1 << 16)

/* For a stream of records of n doubles, sets out[i] to the sum of each record's i-th, as
 * rill_sum_f64 would. */
RILL_API rill_status rill_sum_each(rill_stream *s, double *out, size_t n);

/* The same as collectors. Each result is that of the terminal named beside it. */
RILL_API rill_collector *rill_summing_products(void);   /* rill_dot */
RILL_API rill_collector *rill_weighted_averaging(void); /* rill_weighted_mean */
RILL_API rill_collector *rill_summarizing_pairs(void);  /* rill_summarize_pairs */
RILL_API rill_collector *rill_summing_each(size_t n);   /* rill_sum_each: a double[n] */

RILL_END_DECLS

#endif
