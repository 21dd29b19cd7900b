/* Exact results from pairs and vectors of doubles. Products are not rounded: each result is the
 * exact one, rounded once, so its bits depend on no order, thread count or instruction set. The
 * terminals consume their stream, write *out only on success, and give RILL_ERR_TYPE for elements
 * of another type.
 *
 * Records of your own are taken for doubles if their size and alignment fit: rill cannot see an
 * integer, a float or padding in them. Those of rill_zip, rill_enumerate and windows are refused
 * unless every member is a double or such a record: use rill_as_f64 on a zip's inputs, or map the
 * records. */
#ifndef RILL_MOMENTS_H
#define RILL_MOMENTS_H

#include <rill/collector.h>

RILL_BEGIN_DECLS

/* What rill_zip makes of two streams of doubles, x and y. Any record of two doubles will do. */
typedef struct rill_pair {
    double x;
    double y;
} rill_pair;

/* The sum of x * y over a stream of pairs: +0 for none. NaN and infinities follow IEEE arithmetic,
 * but no product of finite numbers overflows. */
RILL_API rill_status rill_dot(rill_stream *s, double *out);

/* The same for x[i] * y[i] over two arrays, which may be one, as a parallel stream. Across ranks,
 * use rill_total_add_stream and round after the allreduce. */
RILL_API rill_status rill_dot_f64(const double *x, const double *y, size_t n, double *out);
RILL_API rill_status rill_dot_f32(const float *x, const float *y, size_t n, double *out);

/* The mean of x with the weights y, which may be negative. It is NaN if the weights add up to 0 or
 * one is not finite. RILL_ERR_EMPTY for no elements. */
RILL_API rill_status rill_weighted_mean(rill_stream *s, double *out);

/* What is undefined is NaN: with no pairs, all but the count; with one, the sample figures; the
 * correlation if x or y is constant; and all but the means of a member that is ever infinite. */
typedef struct rill_pair_summary {
    uint64_t count;
    double mean_x; /* these two are as from rill_mean */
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

/* The rill_pair_summary of a stream of pairs, in one pass. An empty stream is no failure. */
RILL_API rill_status rill_summarize_pairs(rill_stream *s, rill_pair_summary *out);

/* More sums or ops than this are RILL_ERR_LIMIT. */
#define RILL_MAX_SUMS ((size_t)1 << 16)

/* For a stream of records of n doubles, sets out[i] to the sum of each record's i-th, as
 * rill_sum_f64 would. */
RILL_API rill_status rill_sum_each(rill_stream *s, double *out, size_t n);

/* Each gives, as a double, what is named beside it. Over no elements a sum, a dot or a count is 0
 * and the rest are NaN, which is no failure. */
typedef enum rill_op {
    RILL_OP_SUM = 0,           /* rill_sum_f64 */
    RILL_OP_MEAN = 1,          /* rill_mean */
    RILL_OP_VARIANCE = 2,      /* that of rill_summarize, divided by the count */
    RILL_OP_MIN = 3,           /* rill_min */
    RILL_OP_MAX = 4,           /* rill_max */
    RILL_OP_ARGMIN = 5,        /* the position from rill_argmin; past 2^53, RILL_ERR_OVERFLOW */
    RILL_OP_ARGMAX = 6,        /* likewise from rill_argmax */
    RILL_OP_COUNT = 7,         /* rill_count */
    RILL_OP_DOT = 8,           /* rill_dot; these two take pairs, in <rill/arrays.h> */
    RILL_OP_WEIGHTED_MEAN = 9, /* rill_weighted_mean */
    /* For the collectors of <rill/arrays.h> alone, over integers. A cell is then no double, but a
     * uint64_t if they are u64, and otherwise an int64_t. It is 0 if it has no elements. */
    RILL_OP_INTEGER_MIN = 10,
    RILL_OP_INTEGER_MAX = 11
} rill_op;

/* Several results in one pass. For a stream of records of n doubles, sets out[i] to ops[i] over
 * each record's i-th. An op of pairs is RILL_ERR_ARGUMENT. It is fastest where a macro's kernel
 * makes records of up to 16 doubles, as the last step or the source. */
RILL_API rill_status rill_reduce_each(rill_stream *s, const rill_op *ops, double *out, size_t n);

/* The same as collectors. Each result is that of the terminal named beside it. */
RILL_API rill_collector *rill_summing_products(void);   /* rill_dot */
RILL_API rill_collector *rill_weighted_averaging(void); /* rill_weighted_mean */
RILL_API rill_collector *rill_summarizing_pairs(void);  /* rill_summarize_pairs */
RILL_API rill_collector *rill_summing_each(size_t n);   /* rill_sum_each: a double[n] */

/* rill_reduce_each: a double[n]. The ops are copied. */
RILL_API rill_collector *rill_reducing_each(const rill_op *ops, size_t n);

RILL_END_DECLS

#endif
