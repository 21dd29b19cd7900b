/* Exact numeric terminals and collectors. Each result is the exact one, rounded once, so its bits
 * depend on no order, thread count or instruction set. The terminals consume their stream, write
 * *out only on success, and give RILL_ERR_TYPE for a stream of records. */
#ifndef RILL_NUMERIC_H
#define RILL_NUMERIC_H

#include <rill/collector.h>

RILL_BEGIN_DECLS

/* The integer high * 2^64 + low. */
typedef struct rill_i128 {
    uint64_t low;
    int64_t high;
} rill_i128;

/* Room for any rill_i128 in decimal, with its sign and a NUL. */
#define RILL_I128_TEXT_SIZE 41

/* Writes the value in decimal and returns `text`, which may be null to no effect. */
RILL_API char *rill_i128_text(rill_i128 value, char text[RILL_I128_TEXT_SIZE]);

/* The sum of any numeric stream. It is +0 for no elements. NaN propagates, and infinities follow
 * IEEE arithmetic. */
RILL_API rill_status rill_sum_f64(rill_stream *s, double *out);

/* The sum of an integer stream. RILL_ERR_OVERFLOW if the final total does not fit. */
RILL_API rill_status rill_sum_i64(rill_stream *s, int64_t *out);
RILL_API rill_status rill_sum_u64(rill_stream *s, uint64_t *out);
RILL_API rill_status rill_sum_i128(rill_stream *s, rill_i128 *out);

/* The mean of any numeric stream, divided before it is rounded. RILL_ERR_EMPTY for no elements. */
RILL_API rill_status rill_mean(rill_stream *s, double *out);

/* The least or greatest element, in the stream's own type, whose size is `size`. NaN propagates,
 * and -0.0 is below 0.0. RILL_ERR_EMPTY for no elements. */
RILL_API rill_status rill_min(rill_stream *s, void *out, size_t size);
RILL_API rill_status rill_max(rill_stream *s, void *out, size_t size);

/* What is undefined is NaN: with no elements, all but the count and the sums, and with one, the
 * sample variance and its root. */
typedef struct rill_summary {
    uint64_t count;
    double sum;
    double mean;            /* as from rill_mean */
    double variance;        /* divided by count */
    double sample_variance; /* divided by count - 1 */
    double stddev;          /* these are the roots of those two, once rounded */
    double sample_stddev;
    double min; /* these two are as from rill_min and rill_max */
    double max;
    /* The lowest position of the extreme, or of a NaN; UINT64_MAX if empty. */
    uint64_t argmin;
    uint64_t argmax;
    rill_kind kind; /* of the elements */
    /* For integer elements, the sum and the extremes without rounding. Otherwise 0. */
    rill_i128 integer_sum;
    rill_i128 integer_min;
    rill_i128 integer_max;
    uint64_t reserved[6];
} rill_summary;

/* The rill_summary of a numeric stream, in one pass. An empty stream is no failure. */
RILL_API rill_status rill_summarize(rill_stream *s, rill_summary *out);

/* The same as collectors. Each result is that of the terminal named beside it. */
RILL_API rill_collector *rill_summing(void);      /* rill_sum_f64 */
RILL_API rill_collector *rill_summing_i64(void);  /* rill_sum_i64 */
RILL_API rill_collector *rill_summing_u64(void);  /* rill_sum_u64 */
RILL_API rill_collector *rill_summing_i128(void); /* rill_sum_i128 */
RILL_API rill_collector *rill_averaging(void);    /* rill_mean */
RILL_API rill_collector *rill_minimizing(void);   /* rill_min */
RILL_API rill_collector *rill_maximizing(void);   /* rill_max */
RILL_API rill_collector *rill_summarizing(void);  /* rill_summarize */

RILL_END_DECLS

#endif
