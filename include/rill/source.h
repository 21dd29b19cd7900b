/* Sources. Each returns a new sequential stream, which carries any failure to its terminal. Data
 * and contexts are borrowed, never copied, until the terminal returns. */
#ifndef RILL_SOURCE_H
#define RILL_SOURCE_H

#include <rill/stream.h>

RILL_BEGIN_DECLS

/* The n elements of an array, which is aligned for its type. `data` may be null if n is 0. */
RILL_API rill_stream rill_of_f64(const double *data, size_t n);
RILL_API rill_stream rill_of_f32(const float *data, size_t n);
RILL_API rill_stream rill_of_i64(const int64_t *data, size_t n);
RILL_API rill_stream rill_of_i32(const int32_t *data, size_t n);
RILL_API rill_stream rill_of_i16(const int16_t *data, size_t n);
RILL_API rill_stream rill_of_i8(const int8_t *data, size_t n);
RILL_API rill_stream rill_of_u64(const uint64_t *data, size_t n);
RILL_API rill_stream rill_of_u32(const uint32_t *data, size_t n);
RILL_API rill_stream rill_of_u16(const uint16_t *data, size_t n);
RILL_API rill_stream rill_of_u8(const uint8_t *data, size_t n);

/* The same for any type, records included: rill_of(cells, n, RILL_TYPE(struct cell)). */
RILL_API rill_stream rill_of(const void *data, size_t n, rill_type type);

/* The i64 values from `from` up to, but without, `to`; or up to and with `last`. A range that ends
 * before it starts is empty. One of 2^63 elements or more is RILL_ERR_LIMIT. */
RILL_API rill_stream rill_range(int64_t from, int64_t to);
RILL_API rill_stream rill_range_closed(int64_t from, int64_t last);

/* f(0), f(1), ..., f(n - 1). A parallel stream makes them in any order, and a slice only its own.
 */
RILL_API rill_stream rill_tabulate(size_t n, const rill_indexed *f, const void *ctx);

/* The elements of `first` and then those of `second`, whose positions follow on. It consumes both,
 * which must hold one type, and is parallel if either is. */
RILL_API rill_stream rill_concat(rill_stream *first, rill_stream *second);

/* Says that element i of an indexed source reads element i of `array`. It changes no result.
 * Repeat it for each array: the first decides where work runs, and up to four are prefetched.
 * On a source that cannot be read by index it does nothing. */
RILL_API rill_stream *rill_follow(rill_stream *s, const void *array, size_t element_size);

RILL_END_DECLS

#endif
