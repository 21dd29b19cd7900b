#include "sources/of_array.h"

#include "base/arith.h"
#include "base/error.h"
#include "base/type.h"
#include "containers/array.h"

#include <rill/source.h>

rill_status rill_array_check(const void *data, size_t n, rill_type type) {
    const rill_status status = rill_type_check(type);
    if (status || !n) return status;
    if (!data) return rill_fail(RILL_ERR_ARGUMENT, "null cannot hold %zu elements", n);
    if ((uintptr_t)data & (type.align - 1))
        return rill_fail(RILL_ERR_ARGUMENT, "%p is not aligned for %s", data,
                         rill_describe(type).text);
    if (rill_mul_saturating(n, type.size) > RILL_MAX_EXTENT)
        return rill_fail(RILL_ERR_LIMIT, "%zu elements do not fit in memory", n);
    return RILL_OK;
}

rill_stream rill_of(const void *data, size_t n, rill_type type) {
    const rill_status status = rill_array_check(data, n, type);
    if (status) return rill_stream_failed(rill_fail_within(status, "array"));
    return rill_stream_from(rill_borrowed_array_source(data, n, type));
}

rill_stream rill_of_f64(const double *data, size_t n) {
    return rill_of(data, n, RILL_TYPE(double));
}

rill_stream rill_of_f32(const float *data, size_t n) {
    return rill_of(data, n, RILL_TYPE(float));
}

rill_stream rill_of_i64(const int64_t *data, size_t n) {
    return rill_of(data, n, RILL_TYPE(int64_t));
}

rill_stream rill_of_i32(const int32_t *data, size_t n) {
    return rill_of(data, n, RILL_TYPE(int32_t));
}

rill_stream rill_of_i16(const int16_t *data, size_t n) {
    return rill_of(data, n, RILL_TYPE(int16_t));
}

rill_stream rill_of_i8(const int8_t *data, size_t n) {
    return rill_of(data, n, RILL_TYPE(int8_t));
}

rill_stream rill_of_u64(const uint64_t *data, size_t n) {
    return rill_of(data, n, RILL_TYPE(uint64_t));
}

rill_stream rill_of_u32(const uint32_t *data, size_t n) {
    return rill_of(data, n, RILL_TYPE(uint32_t));
}

rill_stream rill_of_u16(const uint16_t *data, size_t n) {
    return rill_of(data, n, RILL_TYPE(uint16_t));
}

rill_stream rill_of_u8(const uint8_t *data, size_t n) {
    return rill_of(data, n, RILL_TYPE(uint8_t));
}
