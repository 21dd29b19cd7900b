/* rill_of_reader. */
#include "tests/support/scenario.h"

#include <rill/reader.h>

enum { COUNT = 5000 };

/* Element i is 2i, at position 2i if positions are asked of it. Any order means backwards. */
typedef struct evens {
    atomic_int opened, closed, destroyed, backwards;
    atomic_size_t given;
    bool shut, broken, idle;
} evens;

static rill_status open_evens(void *ctx, bool any_order, void **state) {
    evens *const e = ctx;
    if (e->shut) return rill_fail(RILL_ERR_IO, "it is shut");
    e->opened++;
    e->backwards += any_order;
    if (any_order) *state = e;
    return RILL_OK;
}

static rill_status read_evens(void *ctx, void *state, uint64_t first, size_t *count, void *out,
                              uint64_t *positions) {
    evens *const e = ctx;
    if (e->broken && first > COUNT / 2) return rill_fail(RILL_ERR_FORMAT, "it is broken");
    if (*count > 7) *count = e->idle ? 0 : 7;
    for (size_t i = 0; i < *count; i++) {
        const uint64_t x = 2 * (state ? COUNT - 1 - first - i : first + i);
        ((uint64_t *)out)[i] = x;
        if (positions) positions[i] = x;
    }
    e->given += *count;
    return RILL_OK;
}

static void close_evens(void *ctx, void *state) {
    (void)state;
    ((evens *)ctx)->closed++;
}

static void destroy_evens(void *ctx) {
    ((evens *)ctx)->destroyed++;
}

static rill_reader_def definition(uint64_t span) {
    return (rill_reader_def){sizeof(rill_reader_def),
                             RILL_TYPE(uint64_t),
                             COUNT,
                             span,
                             open_evens,
                             read_evens,
                             close_evens,
                             destroy_evens};
}

static rill_status summarize(evens *e, rill_reader_def def, int threads, rill_summary *out) {
    rill_stream s = rill_of_reader(&def, e);
    const rill_status status = rill_summarize(rill_grain(on_threads(&s, threads), 100), out);
    CHECK_INT(e->closed, e->opened);
    CHECK_INT(e->destroyed, 1);
    return status;
}

TEST(a_reader_may_choose_the_order_only_if_it_gives_positions) {
    FOR_THREADS(t) for (int own = 0; own < 2; own++) {
        evens e = {0};
        rill_summary got = {0};
        CHECK_OK(summarize(&e, definition(own ? 2 * COUNT : 0), t, &got));
        CHECK_BITS(got.sum, COUNT * (COUNT - 1.0));
        CHECK_INT(got.argmax, (COUNT - 1) << own);
        CHECK_INT(e.backwards, own * e.opened);
    }
}

TEST(a_reader_is_asked_only_for_what_is_kept) {
    FOR_THREADS(t) {
        evens e = {0};
        const rill_reader_def def = definition(2 * COUNT);
        rill_stream s = rill_of_reader(&def, &e);
        rill_summary got = {0};
        CHECK_OK(rill_summarize(rill_shard(on_threads(&s, t), 1, 5), &got));
        CHECK(got.min == 2000 && got.max == 3998 && got.argmin == 2000);
        CHECK_INT(e.given, COUNT / 5);
    }
}

TEST(a_readers_failures_are_reported) {
    rill_summary got;
    rill_reader_def def = definition(0);
    FOR_THREADS(t) {
        CHECK_FAILS(summarize(&(evens){.shut = true}, def, t, &got), RILL_ERR_IO, "it is shut");
        CHECK_FAILS(summarize(&(evens){.broken = true}, def, t, &got), RILL_ERR_FORMAT, "broken");
        CHECK_FAILS(summarize(&(evens){.idle = true}, def, t, &got), RILL_ERR_CALLBACK, "gave 0");
    }
    def.count = UINT64_MAX;
    CHECK_FAILS(summarize(&(evens){0}, def, 0, &got), RILL_ERR_LIMIT, "2^63");
    def.read = NULL;
    CHECK_FAILS(summarize(&(evens){0}, def, 0, &got), RILL_ERR_ARGUMENT, "no read function");
    rill_stream s = rill_of_reader(NULL, NULL);
    CHECK_FAILS(rill_summarize(&s, &got), RILL_ERR_ARGUMENT, "definition");
}

static rill_status count_evens(int threads) {
    rill_summary got = {0};
    const rill_status status = summarize(&(evens){0}, definition(2 * COUNT), threads, &got);
    if (!status) CHECK_INT(got.count, COUNT);
    return status;
}

TEST(a_reader_is_destroyed_when_memory_runs_out) {
    fail_each_allocation(count_evens);
}
