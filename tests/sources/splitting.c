/* Every source, whole and cut at every position. */
#include "pipeline/chain.h"
#include "tests/sources/samples.h"

TEST(every_source_gives_its_elements_in_order) {
    static const int64_t sizes[] = {0, 1, 2, 513, SAMPLE_MOST};
    for (sample_kind k = 0; k < SAMPLE_KINDS; k++) FOR_THREADS(t) for (size_t i = 0; i < 5; i++) {
            rill_stream s = sample(k, sizes[i]);
            CHECK_OK(expect_run(on_threads(&s, t), 0, sizes[i]));
            int64_t sum = -1;
            s = sample(k, sizes[i]);
            CHECK_OK(rill_sum_i64(on_threads(&s, t), &sum));
            CHECK_INT(sum, sizes[i] * (sizes[i] - 1) / 2);
        }
    CHECK_INT(spans_alive, 0);
}

TEST(every_source_is_sliced_at_every_position) {
    enum { N = 23 };
    rill_batch_cap = 4;
    for (sample_kind k = 0; k < SAMPLE_KINDS; k++)
        for (int t = 0; t <= 2; t += 2)
            for (int64_t at = 0; at <= N; at++) {
                rill_stream s = sample(k, N);
                CHECK_OK(
                    expect_run(rill_limit(rill_grain(on_threads(&s, t), 3), (uint64_t)at), 0, at));
                s = sample(k, N);
                CHECK_OK(
                    expect_run(rill_skip(rill_grain(on_threads(&s, t), 3), (uint64_t)at), at, N));
            }
    rill_batch_cap = 0;
    CHECK_INT(spans_alive, 0);
}

/* Reads and frees a piece whose first element is *next, splitting it `depth` deep. */
static rill_status walk(rill_spliterator *sp, int depth, int64_t *next) {
    const int64_t first = *next;
    const uint64_t estimate = rill_spliterator_estimate_size(sp);
    const bool sized = rill_spliterator_characteristics(sp) & RILL_SPLIT_SIZED;
    rill_spliterator *prefix = NULL;
    rill_status status = depth ? rill_spliterator_try_split(sp, &prefix) : RILL_OK;
    if (prefix) status = walk(prefix, depth - 1, next);
    if (prefix && !status) {
        status = walk(sp, depth - 1, next);
    } else {
        rill_batch batch = {.count = 1};
        while (!status && batch.count) {
            status = rill_spliterator_try_advance(sp, &batch);
            for (size_t i = 0; i < batch.count; i++)
                CHECK_INT(((const int64_t *)batch.data)[i], (*next)++);
        }
        rill_spliterator_free(sp);
    }
    if (sized && !status) CHECK_INT(*next - first, estimate);
    return status;
}

TEST(every_spliterator_is_split_to_every_depth) {
    for (sample_kind k = 0; k < SAMPLE_KINDS; k++)
        for (int depth = 0; depth <= 12; depth++) {
            const int64_t n = depth % 2 ? 37 : 3500;
            rill_stream s = sample(k, n);
            rill_spliterator *sp;
            int64_t next = 0;
            if (CHECK_OK(rill_to_spliterator(&s, &sp))) CHECK_OK(walk(sp, depth, &next));
            CHECK_INT(next, n);
        }
    CHECK_INT(spans_alive, 0);
}

/* Advances over `taken` batches, and then splits if asked. The rest must follow as streams. */
static void resume_as_streams(rill_spliterator *sp, int taken, bool split, int64_t n) {
    int64_t next = 0;
    for (int i = 0; i < taken; i++) {
        rill_batch batch;
        CHECK_OK(rill_spliterator_try_advance(sp, &batch));
        next += (int64_t)batch.count;
    }
    rill_spliterator *prefix = NULL;
    if (split) CHECK_OK(rill_spliterator_try_split(sp, &prefix));
    rill_stream a = prefix ? rill_spliterator_stream(prefix) : rill_empty(RILL_TYPE(int64_t));
    rill_stream b = rill_spliterator_stream(sp);
    rill_stream both = prefix ? rill_concat(&a, &b) : b;
    rill_close(&a);
    CHECK_OK(expect_run(on_threads(&both, taken % 3), next, n));
}

TEST(every_spliterator_resumes_from_every_position) {
    enum { N = 11 };
    rill_batch_cap = 1;
    for (sample_kind k = 0; k < SAMPLE_KINDS; k++)
        for (int taken = 0; taken <= N; taken++)
            for (int split = 0; split < 2; split++) {
                rill_stream s = sample(k, N);
                rill_spliterator *sp;
                if (CHECK_OK(rill_to_spliterator(&s, &sp))) resume_as_streams(sp, taken, split, N);
            }
    rill_batch_cap = 0;
}

static sample_kind strained;

static rill_status collected(int threads) {
    rill_stream s = sample(strained, 40);
    return expect_run(rill_grain(on_threads(&s, threads), 8), 0, 40);
}

static rill_status walked(int threads) {
    rill_stream s = sample(strained, 40);
    rill_spliterator *sp;
    int64_t next = 0;
    rill_status status = rill_to_spliterator(on_threads(&s, threads), &sp);
    if (!status) status = walk(sp, 2, &next);
    if (!status) CHECK_INT(next, 40);
    return status;
}

static rill_status streamed_again(int threads) {
    rill_stream s = sample(strained, 40);
    rill_spliterator *sp;
    const rill_status status = rill_to_spliterator(&s, &sp);
    if (status) return status;
    s = rill_spliterator_stream(sp);
    return expect_run(on_threads(&s, threads), 0, 40);
}

TEST(every_source_survives_each_allocation_failing) {
    for (sample_kind k = 0; k < SAMPLE_KINDS; k++) {
        strained = k;
        fail_each_allocation(collected);
        fail_each_allocation(walked);
        fail_each_allocation(streamed_again);
    }
    CHECK_INT(spans_alive, 0);
}
