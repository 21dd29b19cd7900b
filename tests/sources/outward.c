/* Streams that the caller pulls. */
#include "tests/sources/samples.h"

#include <fenv.h>
#include <pthread.h>

/* clang-format off */
RILL_STEP(next, int64_t, x) { return x + 1; }
RILL_FLAT_MAPPER(onward, int64_t, int64_t, x) { return rill_iterate(&x, next, NULL); }
RILL_MAPPER(third, int64_t, double, x) { return (double)x / 3; }
RILL_CONSUMER_WITH(add_to, int64_t, x, int64_t *, sum) { **sum += x; }
RILL_CONSUMER(refuse, int64_t, x) { (void)RILL_REQUIRE(false); }
RILL_CONSUMER(wants_floats, float, x) {}
/* clang-format on */

static void count_call(void *calls) {
    ++*(atomic_int *)calls;
}

TEST(an_iterator_is_lazy_over_endless_flat_maps) {
    FOR_THREADS(t) {
        atomic_int closed = 0;
        rill_stream s = rill_range(10, 20);
        rill_flat_map(rill_flat_map(on_threads(&s, t), onward, NULL), onward, NULL);
        rill_iterator *it;
        if (!CHECK_OK(rill_to_iterator(rill_on_close(&s, count_call, &closed), &it))) return;
        for (int64_t want = 10; want < 3000; want++) {
            int64_t x = 0;
            bool found = false;
            CHECK(!rill_iterator_next(it, &x, sizeof x, &found) && found && x == want);
        }
        rill_batch batch;
        if (CHECK_OK(rill_iterator_next_batch(it, &batch)) && CHECK(batch.count > 0))
            CHECK_INT(*(const int64_t *)batch.data, 3000);
        CHECK_INT(closed, 0);
        rill_iterator_free(it);
        CHECK_INT(closed, 1);
    }
}

TEST(an_iterator_tells_the_end_from_a_failure_and_repeats_either) {
    for (int64_t poison = 0; poison <= 2000; poison += 2000) {
        rill_stream s = span_stream((span){.end = 3000, .poison = poison}, 0);
        rill_iterator *it;
        if (!CHECK_OK(rill_to_iterator(&s, &it))) return;
        int64_t x = -1;
        bool found = true;
        CHECK_FAILS(rill_iterator_next(it, &x, 4, &found), RILL_ERR_TYPE, "4");
        CHECK_FAILS(rill_iterator_next(it, NULL, 8, &found), RILL_ERR_ARGUMENT, "null");
        int64_t count = 0;
        while (!rill_iterator_next(it, &x, sizeof x, &found) && found) CHECK_INT(x, count++);
        CHECK(poison ? count <= poison : count == 3000);
        (void)rill_fail(RILL_ERR_LIMIT, "something else");
        CHECK_FAILS(rill_iterator_next(it, &x, sizeof x, &found), poison ? RILL_ERR_IO : RILL_OK,
                    poison ? "poisoned" : "");
        CHECK(!found);
        rill_iterator_free(it);
    }
}

TEST(an_iterator_rounds_to_nearest_whatever_its_caller_does) {
    rill_stream s = rill_range(1, 2);
    rill_iterator *it;
    double x = 0;
    bool found;
    if (!CHECK_OK(rill_to_iterator(rill_map(&s, third, NULL), &it))) return;
    CHECK_INT(fesetround(FE_UPWARD), 0);
    CHECK_OK(rill_iterator_next(it, &x, sizeof x, &found));
    CHECK_INT(fegetround(), FE_UPWARD);
    CHECK_INT(fesetround(FE_TONEAREST), 0);
    CHECK_BITS(x, 0x1.5555555555555p-2);
    rill_iterator_free(it);
}

typedef struct share {
    pthread_t thread;
    rill_spliterator *piece;
    int64_t sum;
    rill_status status;
} share;

static void *sum_share(void *argument) {
    share *const s = argument;
    int64_t *const sum = &s->sum;
    s->status = rill_spliterator_for_each_remaining(s->piece, add_to, &sum);
    rill_spliterator_free(s->piece);
    return NULL;
}

TEST(pieces_run_on_their_own_threads_and_the_last_closes) {
    for (sample_kind k = 0; k < SAMPLE_KINDS; k++) {
        atomic_int closed = 0;
        share shares[4] = {0};
        rill_stream s = sample(k, SAMPLE_MOST);
        rill_spliterator *rest;
        if (!CHECK_OK(rill_to_spliterator(rill_on_close(&s, count_call, &closed), &rest))) return;
        for (size_t i = 0; i < 4; i++) {
            CHECK_OK(rill_spliterator_try_split(rest, &shares[i].piece));
            if (i < 3) CHECK_INT(pthread_create(&shares[i].thread, NULL, sum_share, shares + i), 0);
        }
        share last = {.piece = rest};
        (void)sum_share(&last);
        for (size_t i = 0; i < 3; i++) CHECK_INT(pthread_join(shares[i].thread, NULL), 0);
        CHECK_INT(closed, 0);
        (void)sum_share(shares + 3);
        CHECK_INT(closed, 1);
        for (size_t i = 0; i < 4; i++) last.sum += shares[i].status ? -1 : shares[i].sum;
        CHECK_INT(last.sum, SAMPLE_MOST * (SAMPLE_MOST - 1) / 2);
    }
}

TEST(an_endless_stream_splits_off_growing_batches) {
    const int64_t seed = 0;
    rill_stream s = rill_iterate(&seed, next, NULL);
    rill_spliterator *sp;
    if (!CHECK_OK(rill_to_spliterator(&s, &sp))) return;
    CHECK_INT(rill_spliterator_characteristics(sp), RILL_SPLIT_ORDERED);
    CHECK(rill_spliterator_estimate_size(sp) == RILL_UNKNOWN_SIZE);
    for (int64_t first = 0, previous = 0; first < 20000; first += previous) {
        rill_spliterator *prefix;
        CHECK_OK(rill_spliterator_try_split(sp, &prefix));
        const int64_t size = (int64_t)rill_spliterator_estimate_size(prefix);
        s = rill_spliterator_stream(prefix);
        CHECK_OK(expect_run(&s, first, first + size));
        if (!CHECK(size > previous)) break;
        previous = size;
    }
    CHECK_FAILS(rill_spliterator_for_each_remaining(sp, wants_floats, NULL), RILL_ERR_TYPE, "f32");
    CHECK_FAILS(rill_spliterator_for_each_remaining(sp, refuse, NULL), RILL_ERR_CALLBACK, "refuse");
    s = rill_spliterator_stream(sp);
    CHECK_FAILS(expect_run(&s, 0, 0), RILL_ERR_CALLBACK, "refuse");
}

ISOLATED_TEST(three_domains) {
    enum { PART = 1 << 19 };
    int64_t *const data = rill_alloc((size_t)3 * PART, sizeof *data, RILL_PLACE_BLOCKED);
    rill_stream s = rill_of_i64(data, (size_t)3 * PART);
    rill_spliterator *pieces[3] = {0};
    CHECK_OK(rill_to_spliterator(&s, pieces + 2));
    CHECK_INT(rill_spliterator_domain(pieces[2]), RILL_NO_DOMAIN);
    for (int i = 0; i < 2; i++) CHECK_OK(rill_spliterator_try_split(pieces[2], pieces + i));
    for (int i = 0; i < 3; i++) {
        CHECK_INT(rill_spliterator_domain(pieces[i]), i);
        CHECK_INT(rill_spliterator_estimate_size(pieces[i]), PART);
        rill_spliterator_free(pieces[i]);
    }
    CHECK_OK(rill_free(data));
}

TEST(a_spliterator_splits_between_domains_first) {
    CHECK(run_isolated("three_domains", "HWLOC_SYNTHETIC=package:3 numa:1 core:2 pu:1", NULL));
}

TEST(a_failed_stream_gives_no_iterator) {
    rill_iterator *it;
    rill_spliterator *sp;
    rill_stream s = rill_of_i64(NULL, 3);
    CHECK_FAILS(rill_to_iterator(&s, &it), RILL_ERR_ARGUMENT, "null");
    CHECK_FAILS(rill_to_spliterator(&s, &sp), RILL_ERR_CONSUMED, "");
    CHECK(!it && !sp);
    s = rill_range(0, 3);
    CHECK_FAILS(rill_to_iterator(&s, NULL), RILL_ERR_ARGUMENT, "null");
    CHECK_FAILS(rill_stream_status(&s), RILL_ERR_CONSUMED, "");
}
