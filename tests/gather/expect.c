#include "tests/gather/expect.h"

#include <string.h>

rill_status expect_bytes(rill_stream *s, const void *want, size_t size) {
    rill_array got;
    const rill_status status = rill_to_array(s, &got);
    if (status) return status;
    if (CHECK_INT(got.count * got.type.size, size) && size)
        CHECK(memcmp(got.data, want, size) == 0);
    rill_array_free(&got);
    return RILL_OK;
}

rill_status expect_range(rill_stream *s, int64_t from, int64_t to) {
    rill_array got;
    const rill_status status = rill_to_array(s, &got);
    if (status) return status;
    size_t wrong = 0;
    for (size_t i = 0; i < got.count; i++) wrong += ((int64_t *)got.data)[i] != from + (int64_t)i;
    CHECK_INT(got.count, to - from);
    CHECK_INT(wrong, 0);
    rill_array_free(&got);
    return RILL_OK;
}

RILL_STEP(successor, int64_t, x) {
    return x + 1;
}

rill_stream naturals(void) {
    return rill_iterate(&(int64_t){0}, successor, NULL);
}
