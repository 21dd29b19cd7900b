/* What the tests of emitting operations share. */
#ifndef RILL_TESTS_GATHER_EXPECT_H
#define RILL_TESTS_GATHER_EXPECT_H

#include "tests/support/scenario.h"

/* Runs the stream and returns its status. On success, checks that it gave these bytes. */
rill_status expect_bytes(rill_stream *s, const void *want, size_t size);

/* The same for the i64 values from `from` up to, but without, `to`. */
rill_status expect_range(rill_stream *s, int64_t from, int64_t to);

#define EXPECT_I64(s, ...) \
    expect_bytes(s, (const int64_t[]){__VA_ARGS__}, sizeof((const int64_t[]){__VA_ARGS__}))

/* The endless stream 0, 1, 2, ... */
rill_stream naturals(void);

#endif
