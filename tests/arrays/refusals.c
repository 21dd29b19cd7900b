/* What the array reductions refuse, as terminals and as collectors, on any team. */
#include "tests/arrays/trial.h"

#include "base/arith.h"
#include "tests/support/scenario.h"

#include <string.h>
#include <unistd.h>

enum { ROOM = 30000, CANARY = 0xa5 };

static double room[ROOM];

/* A call's arguments. It is of segments if there are offsets, and of cells if there is no shape. */
typedef struct call {
    rill_op op;
    size_t n;
    const size_t *shape;
    size_t rank;
    uint32_t axes;
    const int64_t *offsets;
} call;

#define SHAPE(...) .shape = (size_t[]){__VA_ARGS__}, .rank = RILL_LENGTH(((size_t[]){__VA_ARGS__}))
#define OFFSETS(...) \
    .offsets = (int64_t[]){__VA_ARGS__}, .n = RILL_LENGTH(((int64_t[]){__VA_ARGS__})) - 1

static rill_status reduce(rill_stream *s, const call *c) {
    if (c->offsets) return rill_reduce_segments_i64(s, c->op, c->offsets, room + 1, c->n);
    if (c->shape) return rill_reduce_axes(s, c->op, c->shape, c->rank, c->axes, room + 1, c->n);
    return rill_reduce_cells(s, c->op, room + 1, c->n);
}

static rill_status collect(rill_stream *s, const call *c) {
    rill_collector *const collector =
        c->offsets ? rill_reducing_segments_i64(c->op, c->offsets, c->n)
        : c->shape ? rill_reducing_axes(c->op, c->shape, c->rank, c->axes)
                   : rill_reducing_cells(c->op, c->n);
    return rill_collect(s, collector, room + 1, c->n * sizeof *room);
}

static rill_status attempt(rill_stream s, int way, const call *c) {
    memset(room, CANARY, sizeof room);
    if (way / 2) rill_grain(rill_threads(&s, 3), 500);
    const rill_status status = (way % 2 ? collect : reduce)(&s, c);
    const uint8_t *const bytes = (const uint8_t *)room;
    bool intact = bytes[sizeof *room - 1] == CANARY;
    for (size_t i = (c->n < ROOM ? c->n + 1 : 0) * sizeof *room; i < sizeof room; i++)
        intact &= bytes[i] == CANARY;
    CHECK(intact);
    return status;
}

#define GIVES(source, status, words, ...) \
    for (int way = 0; way < 4; way++)     \
    CHECK_FAILS(attempt(source, way, &(call){__VA_ARGS__}), status, words)
#define REFUSES(source, status, ...) GIVES(source, RILL_ERR_##status, __VA_ARGS__)
#define ACCEPTS(source, ...) GIVES(source, RILL_OK, "", __VA_ARGS__)

static rill_stream upto(int64_t n) {
    return rill_range(0, n);
}

static rill_stream between(int64_t low, int64_t high, int64_t n) {
    rill_stream s = rill_range(0, n);
    return *rill_keep_range_i64(&s, low, high);
}

RILL_INDEXED_WITH(deposit_at, rill_deposit, i, uint64_t, stray) {
    return (rill_deposit){i == 7000 ? *stray : i % 3, 1};
}

static rill_stream deposits(const uint64_t *stray) {
    return rill_tabulate(9000, deposit_at, stray);
}

TEST(an_output_that_does_not_fit_the_shape) {
    static const size_t shape[] = {4, 13, 3};
    rill_stream s = upto(156);
    CHECK_FAILS(rill_reduce_axes(&s, RILL_OP_SUM, shape, 3, 1, room, 38), RILL_ERR_ARGUMENT, "38");
    s = upto(156);
    CHECK_FAILS(rill_reduce_axes(&s, RILL_OP_SUM, shape, 3, 1, room, 40), RILL_ERR_ARGUMENT, "39");
    s = upto(156);
    CHECK_FAILS(rill_collect(&s, rill_reducing_axes(RILL_OP_SUM, shape, 3, 1), room, 8),
                RILL_ERR_TYPE, "312");
}

TEST(positions_outside_the_shape) {
    REFUSES(upto(78), ARGUMENT, "77", SHAPE(7, 11), .axes = 1, .n = 11);
    REFUSES(upto(40001), ARGUMENT, "40000", SHAPE(2, 20000), .axes = 1, .n = 20000);
    REFUSES(upto(40001), ARGUMENT, "40000", SHAPE(20000, 2), .axes = 2, .n = 20000);
    REFUSES(between(40123, 40123, 50000), ARGUMENT, "40123", SHAPE(2, 20000), .axes = 1,
            .n = 20000);
    REFUSES(upto(1), ARGUMENT, "position 0", SHAPE(0, 3), .axes = 1, .n = 3);
    ACCEPTS(between(0, 39999, 50000), SHAPE(2, 20000), .axes = 1, .n = 20000);
    ACCEPTS(between(0, 76, 100), SHAPE(7, 11), .axes = 2, .n = 7);
}

TEST(positions_in_no_segment) {
    REFUSES(upto(9001), ARGUMENT, "9000", OFFSETS(0, 5, 9000));
    REFUSES(between(17, 9000, 9000), ARGUMENT, "17", OFFSETS(18, 20, 9000));
    REFUSES(between(9500, 9500, 9900), ARGUMENT, "9500", OFFSETS(0, 5, 9000));
    REFUSES(upto(9000), ARGUMENT, "position 0", OFFSETS(1, 5, 9000));
    REFUSES(upto(1), ARGUMENT, "position 0", OFFSETS(0, 0, 0));
    ACCEPTS(between(18, 8999, 9900), OFFSETS(18, 20, 9000));
}

TEST(offsets_that_fall_or_are_negative) {
    static int64_t many[20001];
    REFUSES(upto(90), ARGUMENT, "41", OFFSETS(0, 57, 41, 90));
    REFUSES(upto(0), ARGUMENT, "41", OFFSETS(0, 57, 41, 90));
    REFUSES(upto(90), ARGUMENT, "-3", OFFSETS(-3, 57, 90));
    REFUSES(upto(90), ARGUMENT, "-3", OFFSETS(0, 90, -3));
    for (int64_t k = 0; k <= 20000; k++) many[k] = k == 17000 ? 12345 : 2 * k;
    REFUSES(upto(40000), ARGUMENT, "12345", .offsets = many, .n = 20000);
    REFUSES(upto(10), ARGUMENT, "12345", .offsets = many, .n = 20000);
    rill_stream s = upto(4);
    CHECK_FAILS(rill_reduce_segments_i32(&s, RILL_OP_SUM, (int32_t[]){0, 4, -7}, room, 2),
                RILL_ERR_ARGUMENT, "-7");
    s = upto(4);
    CHECK_FAILS(rill_reduce_segments_u32(&s, RILL_OP_SUM, (uint32_t[]){0, UINT32_MAX, 4}, room, 2),
                RILL_ERR_ARGUMENT, "offset 2 is 4");
    s = upto(4);
    CHECK_FAILS(rill_reduce_segments_u64(&s, RILL_OP_SUM, (uint64_t[]){0, UINT64_MAX, 4}, room, 2),
                RILL_ERR_ARGUMENT, "offset 2 is 4");
}

TEST(cells_past_the_output) {
    REFUSES(deposits(&(uint64_t){3}), ARGUMENT, "cell 3", .n = 3);
    REFUSES(deposits(&(uint64_t){20000}), ARGUMENT, "20000", .n = 20000, .op = RILL_OP_MAX);
    REFUSES(deposits(&(uint64_t){0x100000001}), ARGUMENT, "4294967297", .n = 3);
    REFUSES(deposits(&(uint64_t){UINT64_MAX}), ARGUMENT, "18446744073709551615", .n = 3,
            .op = RILL_OP_COUNT);
}

TEST(ops_axes_and_ranks_that_do_not_exist) {
    REFUSES(upto(4), ARGUMENT, "12", .op = (rill_op)12, SHAPE(4), .n = 4);
    REFUSES(upto(4), ARGUMENT, "77", .op = (rill_op)77, OFFSETS(0, 4));
    REFUSES(deposits(&(uint64_t){0}), ARGUMENT, "77", .op = (rill_op)77, .n = 3);
    REFUSES(upto(4), ARGUMENT, "ax", SHAPE(2, 2), .axes = 4, .n = 4);
    REFUSES(upto(4), ARGUMENT, "ax", SHAPE(2, 2), .axes = 1U << 31, .n = 4);
    REFUSES(upto(1), ARGUMENT, "0", .shape = (size_t[]){1}, .rank = 0, .n = 1);
    REFUSES(upto(1), LIMIT, "9", SHAPE(1, 1, 1, 1, 1, 1, 1, 1, 1), .n = 1);
}

RILL_INDEXED(never_made, rill_deposit, i) {
    RILL_REQUIRE(false);
    return (rill_deposit){0};
}

TEST(sizes_past_the_limits) {
    const size_t big = (size_t)1 << 32;
    REFUSES(upto(4), LIMIT, "2^63", SHAPE(big, big, 3), .axes = 3, .n = 3);
    REFUSES(upto(4), LIMIT, "2^63", SHAPE(big, big / 2), .axes = 3, .n = 1);
    REFUSES(upto(4), LIMIT, "4294967297", SHAPE(2, big + 1), .axes = 1, .n = big + 1);
    REFUSES(upto(4), LIMIT, "4294967297", .offsets = (int64_t[]){0}, .n = big + 1);
    REFUSES(rill_tabulate(9, never_made, NULL), LIMIT, "4294967297", .n = big + 1);
    ACCEPTS(upto(0), SHAPE(big, 0, 3), .axes = 3, .n = 3);
}

TEST(states_that_would_not_fit_the_machine) {
    const double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    if (memory >= 16.0 * RILL_MAX_CELLS) return;
    REFUSES(rill_tabulate(9, never_made, NULL), NO_MEMORY, "4294967296 cells",
            .op = RILL_OP_VARIANCE, .n = RILL_MAX_CELLS);
}

TEST(elements_of_the_wrong_type) {
    static const rill_weighted_deposit weighted[1];
    REFUSES(upto(4), TYPE, "i64", .op = RILL_OP_DOT, SHAPE(4), .n = 4);
    REFUSES(upto(4), TYPE, "i64", .op = RILL_OP_WEIGHTED_MEAN, OFFSETS(0, 4));
    REFUSES(upto(4), TYPE, "i64", .n = 4);
    REFUSES(deposits(&(uint64_t){0}), TYPE, "record", SHAPE(9000), .axes = 1, .n = 1);
    REFUSES(deposits(&(uint64_t){0}), TYPE, "record", .op = RILL_OP_DOT, .n = 3);
    REFUSES(rill_of(weighted, 1, RILL_TYPE(rill_weighted_deposit)), TYPE, "record", .n = 3);
}

RILL_SUPPLIER(ones, double) {
    return 1;
}

RILL_SUPPLIER(drips, rill_deposit) {
    return (rill_deposit){0, 1};
}

TEST(endless_streams) {
    REFUSES(rill_generate(ones, NULL), ENDLESS, "endless", SHAPE(4), .n = 4);
    REFUSES(rill_generate(ones, NULL), ENDLESS, "endless", OFFSETS(0, 4));
    REFUSES(rill_generate(drips, NULL), ENDLESS, "endless", .n = 4);
}

static rill_stream from(uint64_t first) {
    rill_stream s = upto((int64_t)first + 2);
    return *rill_skip(&s, first);
}

TEST(positions_that_no_double_holds) {
    const int64_t far = (int64_t)1 << 60;
    REFUSES(from((uint64_t)far), OVERFLOW, "1152921504606846977", .op = RILL_OP_ARGMAX,
            OFFSETS(far, far + 2));
}

static rill_status fail_late(const void *ctx, size_t first, size_t n, void *out) {
    (void)ctx;
    memset(out, 0, n * sizeof(double));
    if (first <= 19000 && 19000 < first + n) return rill_fail(RILL_ERR_IO, "the earlier one");
    if (first <= 20001 && 20001 < first + n) return rill_fail(RILL_ERR_IO, "the later one");
    return RILL_OK;
}

/* Along the first axis the later element is in an earlier tile, and so is read first. */
TEST(the_same_failure_of_a_kernel_is_reported_on_any_team) {
    const rill_indexed f = {sizeof f, .output = RILL_TYPE(double), .batch = {fail_late}};
    REFUSES(rill_tabulate(60000, &f, NULL), IO, "earlier", SHAPE(20000, 3), .axes = 2, .n = 20000);
    REFUSES(rill_tabulate(60000, &f, NULL), IO, "later", SHAPE(3, 20000), .axes = 1, .n = 20000);
}
