/* Order statistics: the extremes and where they are, the best k, and exact quantiles.
 *
 * No result depends on the thread count or the instruction set. Terminals consume their stream and
 * write their results only on success. `ctx` is borrowed until the stream is consumed, and a key or
 * comparator may run on any thread. Natural order and the order of keys are those of
 * <rill/sort.h>. Where numbers are needed, records give RILL_ERR_TYPE. */
#ifndef RILL_ORDER_H
#define RILL_ORDER_H

#include <rill/collector.h>
#include <rill/sort.h>

RILL_BEGIN_DECLS

/* The least or greatest element by a comparator, and of equals the earliest. The result is an
 * element. RILL_ERR_EMPTY for no elements. */
RILL_API rill_collector *rill_min_by(const rill_comparator *comparator, const void *ctx);
RILL_API rill_collector *rill_max_by(const rill_comparator *comparator, const void *ctx);

/* What rill_min or rill_max gives, and the lowest position that holds it, which is that of the
 * first NaN if there is one. `out` may be null, and otherwise has `size` bytes, the size of an
 * element. RILL_ERR_EMPTY for no elements. */
RILL_API rill_status rill_argmin(rill_stream *s, void *out, size_t size, uint64_t *position);
RILL_API rill_status rill_argmax(rill_stream *s, void *out, size_t size, uint64_t *position);

/* The same for elements of any type, by a key that is a number. `out` gets the element. */
RILL_API rill_status rill_argmin_by_key(rill_stream *s, const rill_key *key, const void *ctx,
                                        void *out, size_t size, uint64_t *position);
RILL_API rill_status rill_argmax_by_key(rill_stream *s, const rill_key *key, const void *ctx,
                                        void *out, size_t size, uint64_t *position);

/* The same as collectors, where a null key means the element itself. For elements of type T the
 * result is a RILL_LOCATED(T). */
RILL_API rill_collector *rill_locating_min(const rill_key *key, const void *ctx);
RILL_API rill_collector *rill_locating_max(const rill_key *key, const void *ctx);

/* The result of rill_locating_min and rill_locating_max over elements of type T. */
#define RILL_LOCATED(T)    \
    struct {               \
        uint64_t position; \
        T value;           \
    }

/* `count` elements and their positions, best first. It owns both arrays, which are null if it is
 * empty. */
typedef struct rill_ranking {
    size_t count;
    void *values; /* in the stream's own type */
    uint64_t *positions;
    rill_type type;
    uint64_t reserved[3];
} rill_ranking;

/* Frees the arrays and leaves the ranking empty. Harmless on null, and a second time. */
RILL_API void rill_ranking_free(rill_ranking *ranking);

/* The k greatest or least numbers, or all if there are fewer. Of equals, the lowest position comes
 * first. NaN is above every number, so it comes first in the top and last in the bottom; put
 * rill_drop_nan before to leave it out. Each worker needs memory in proportion to k, or to the
 * number of elements if that is less. */
RILL_API rill_status rill_top_k(rill_stream *s, size_t k, rill_ranking *out);
RILL_API rill_status rill_bottom_k(rill_stream *s, size_t k, rill_ranking *out);

/* The same for elements of any type, by a key that is a number. */
RILL_API rill_status rill_top_k_by_key(rill_stream *s, size_t k, const rill_key *key,
                                       const void *ctx, rill_ranking *out);
RILL_API rill_status rill_bottom_k_by_key(rill_stream *s, size_t k, const rill_key *key,
                                          const void *ctx, rill_ranking *out);

/* The same as collectors of a rill_ranking, where a null key means the element itself. */
RILL_API rill_collector *rill_ranking_top(size_t k, const rill_key *key, const void *ctx);
RILL_API rill_collector *rill_ranking_bottom(size_t k, const rill_key *key, const void *ctx);

/* More fractions in one call than this are RILL_ERR_LIMIT. */
#define RILL_MAX_QUANTILES ((size_t)1 << 16)

/* Sets out[i] to the quantile at[i] of a stream of numbers, for `count` fractions from 0 to 1 in
 * any order. The rule is NumPy's default: of n sorted elements, take place at[i] * (n - 1), and
 * interpolate in doubles between its two neighbours. Between an infinity and a number lies that
 * infinity, and between opposite infinities NaN. If any element is NaN, so is every result.
 * RILL_ERR_EMPTY for no elements, RILL_ERR_ARGUMENT for no fractions or one out of range, and
 * RILL_ERR_LIMIT for more than RILL_MAX_QUANTILES.
 *
 * An array, a range or a file is read a few times, in memory that does not grow with its length, as
 * long as none of the caller's kernels would run again. Progress is reported for each reading. If
 * the readings are seen to disagree, the result is RILL_ERR_IO. Any other stream is read once, and
 * all of its elements are kept. */
RILL_API rill_status rill_quantiles(rill_stream *s, const double *at, size_t count, double *out);

/* The quantile 0.5. */
RILL_API rill_status rill_median(rill_stream *s, double *out);

/* The same as collectors, which keep every element. The result is `count` doubles, or one. `at` is
 * copied. */
RILL_API rill_collector *rill_selecting_quantiles(const double *at, size_t count);
RILL_API rill_collector *rill_selecting_median(void);

RILL_END_DECLS

#endif
