/* empty, iterate, generate, pull functions and builders. */
#include "tests/sources/samples.h"

#include <pthread.h>

typedef struct link {
    const struct link *next;
    int64_t value;
} link;

typedef struct counter {
    int64_t calls, strays;
    pthread_t home;
} counter;

/* clang-format off */
RILL_STEP(next, int64_t, x) { return x + 1; }
RILL_STEP(next_to_99, int64_t, x) { return RILL_REQUIRE(x < 99) ? x + 1 : x; }
RILL_STEP_WITH(counted, int64_t, x, int64_t *, calls) { ++**calls; return x + 1; }
RILL_STEP(follow, const link *, p) { return p->next; }
RILL_PREDICATE(present, const link *, p) { return p != NULL; }
RILL_MAPPER(value_of, const link *, int64_t, p) { return p->value; }
RILL_SUPPLIER(broken, int64_t) { return RILL_REQUIRE(false); }
/* clang-format on */

RILL_SUPPLIER_WITH(ticket, int64_t, counter *, c) {
    (*c)->strays += !pthread_equal(pthread_self(), (*c)->home);
    return (*c)->calls++;
}

static const int64_t zero = 0;
static const int64_t one = 1;

TEST(empty_has_a_type_and_no_elements) {
    rill_stream s = rill_empty(RILL_TYPE(link));
    uint64_t size = 1;
    CHECK(rill_stream_size(&s, &size) && size == 0);
    CHECK_INT(rill_stream_type(&s).size, sizeof(link));
    CHECK_OK(expect_run(rill_parallel(&s), 0, 0));
    s = rill_empty(rill_numeric_type(RILL_RECORD));
    CHECK_FAILS(expect_run(&s, 0, 0), RILL_ERR_ARGUMENT, "empty");
}

TEST(a_hundred_million_of_an_endless_stream_sum_in_parallel) {
    int64_t sum = 0;
    rill_stream s = rill_iterate(&one, next, NULL);
    CHECK_OK(rill_sum_i64(rill_parallel(rill_limit(&s, 100000000)), &sum));
    CHECK_INT(sum, 5000000050000000);
}

TEST(endless_sources_are_known_to_be) {
    uint64_t count;
    rill_stream s = rill_iterate(&one, next, NULL);
    CHECK_FAILS(rill_count(&s, &count), RILL_ERR_ENDLESS, "");
    s = rill_generate(broken, NULL);
    CHECK_FAILS(rill_count(&s, &count), RILL_ERR_ENDLESS, "");
}

TEST(iterate_steps_no_further_than_it_is_read) {
    FOR_THREADS(t) for (int64_t n = 0; n < 3000; n = 3 * n + 1) {
        int64_t calls = 0;
        int64_t *const context = &calls;
        rill_stream s = rill_iterate(&zero, counted, &context);
        CHECK_OK(expect_run(rill_limit(on_threads(&s, t), (uint64_t)n), 0, n));
        CHECK_INT(calls, n ? n - 1 : 0);
    }
}

TEST(iterate_while_follows_a_list_to_its_null) {
    const link list[] = {{list + 1, 5}, {list + 2, 6}, {NULL, 7}};
    const link *const head = list;
    FOR_THREADS(t) {
        rill_stream s = rill_iterate_while(&head, present, follow, NULL);
        CHECK_OK(expect_run(rill_map(on_threads(&s, t), value_of, NULL), 5, 8));
    }
}

TEST(generate_is_called_in_order_on_the_callers_thread) {
    FOR_THREADS(t) {
        counter c = {.home = pthread_self()};
        counter *const context = &c;
        int64_t sum = 0;
        rill_stream s = rill_generate(ticket, &context);
        CHECK_OK(rill_sum_i64(rill_limit(on_threads(&s, t), 300000), &sum));
        CHECK_INT(sum, 44999850000);
        CHECK_INT(c.strays, 0);
    }
}

static rill_status boastful(void *ctx, void *out, size_t capacity, size_t *count) {
    (void)ctx;
    (void)out;
    *count = capacity + 1;
    return RILL_OK;
}

TEST(failing_callbacks_fail_the_terminal) {
    FOR_THREADS(t) {
        rill_stream s = rill_iterate(&zero, next_to_99, NULL);
        CHECK_FAILS(expect_run(rill_limit(on_threads(&s, t), 101), 0, 0), RILL_ERR_CALLBACK,
                    "iterate: RILL_REQUIRE failed in next_to_99");
        s = rill_generate(broken, NULL);
        CHECK_FAILS(expect_run(rill_limit(on_threads(&s, t), 1), 0, 0), RILL_ERR_CALLBACK,
                    "broken");
        s = rill_of_pull(RILL_TYPE(int64_t), boastful, NULL);
        CHECK_FAILS(expect_run(on_threads(&s, t), 0, 0), RILL_ERR_CALLBACK, "for a capacity of");
        span faulty = {.end = 9000, .poison = 8000};
        s = rill_of_pull(RILL_TYPE(int64_t), span_def(0).try_advance, &faulty);
        CHECK_FAILS(expect_run(on_threads(&s, t), 0, 0), RILL_ERR_IO, "pull: poisoned");
    }
}

TEST(bad_arguments_are_refused) {
    rill_stream s = rill_iterate(NULL, next, NULL);
    CHECK_FAILS(expect_run(&s, 0, 0), RILL_ERR_ARGUMENT, "seed is null");
    s = rill_iterate_while(&zero, present, next, NULL);
    CHECK_FAILS(expect_run(&s, 0, 0), RILL_ERR_TYPE, "present takes");
    s = rill_generate(ticket, NULL);
    CHECK_FAILS(expect_run(&s, 0, 0), RILL_ERR_ARGUMENT, "needs a context");
    s = rill_of_pull(RILL_TYPE(int64_t), NULL, NULL);
    CHECK_FAILS(expect_run(&s, 0, 0), RILL_ERR_ARGUMENT, "function is null");
}

TEST(a_builder_keeps_its_first_failure) {
    rill_builder *b = rill_builder_new(RILL_TYPE(int64_t));
    CHECK_OK(rill_builder_add(b, &one));
    CHECK_FAILS(rill_builder_add_many(b, &one, SIZE_MAX), RILL_ERR_LIMIT, "builder");
    CHECK_FAILS(rill_builder_add(b, NULL), RILL_ERR_LIMIT, "builder");
    rill_stream s = rill_builder_build(b);
    CHECK_FAILS(expect_run(&s, 0, 0), RILL_ERR_LIMIT, "do not fit");
    b = rill_builder_new(RILL_TYPE(link));
    CHECK_FAILS(rill_builder_add(b, NULL), RILL_ERR_ARGUMENT, "null");
    rill_builder_free(b);
    s = rill_builder_build(NULL);
    CHECK_FAILS(expect_run(&s, 0, 0), RILL_ERR_ARGUMENT, "builder is null");
}
