/* Conversions between the ten numeric kinds. */
#ifndef RILL_CONVERT_H
#define RILL_CONVERT_H

#include <rill/stream.h>

RILL_BEGIN_DECLS

/* Converts a numeric stream to `kind`. To a float it rounds to nearest, and a double too large for
 * f32 becomes an infinity. To an integer it truncates toward zero, and a value that does not then
 * fit, or a NaN, fails the pipeline with RILL_ERR_OVERFLOW and a message that names the value. Like
 * a map, it does not run if nothing looks at its output. A stream stays known to be sorted or
 * distinct only if `kind` holds every value of its old kind. */
RILL_API rill_stream *rill_convert(rill_stream *s, rill_kind kind);

/* The same, to RILL_F64 and to RILL_I64. */
RILL_API rill_stream *rill_as_f64(rill_stream *s);
RILL_API rill_stream *rill_as_i64(rill_stream *s);

RILL_END_DECLS

#endif
