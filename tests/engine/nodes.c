/* to_array, copy_into and to_node. */
#include "containers/node.h"
#include "pipeline/chain.h"
#include "tests/support/scenario.h"

#include <stdlib.h>

RILL_PREDICATE_WITH(divisible, int64_t, x, int64_t, m) {
    return x % *m == 0;
}
RILL_MAPPER(negated, int64_t, int64_t, x) {
    return -x;
}

/* The multiples of *m below n; with no filter, and so of known size, if *m is 1. */
static rill_stream multiples(int64_t n, const int64_t *m, int threads) {
    rill_stream s = rill_range(0, n);
    if (*m > 1) rill_filter(&s, divisible, m);
    on_threads(&s, threads);
    return s;
}

static bool are_multiples(const int64_t *x, size_t count, int64_t n, int64_t m) {
    for (size_t i = 0; i < count; i++)
        if (x[i] != (int64_t)i * m) return false;
    return (int64_t)count == (n + m - 1) / m;
}

TEST(the_three_terminals_keep_the_order) {
    enum { LARGEST = 700001 };
    int64_t *buffer = malloc(LARGEST * sizeof *buffer);
    const int64_t sizes[] = {0, 1, 129, 9000, LARGEST};
    for (size_t k = 0; k < sizeof sizes / sizeof *sizes; k++)
        for (int64_t m = 1; m < 2000; m = m * m + m) FOR_THREADS(t) {
                const int64_t n = sizes[k];
                rill_array array = {0};
                rill_stream s = multiples(n, &m, t);
                CHECK_OK(rill_to_array(&s, &array));
                CHECK(are_multiples(array.data, array.count, n, m) && array.type.kind == RILL_I64);
                rill_array_free(&array);
                rill_array_free(&array);

                rill_node *node = NULL;
                size_t count = 0;
                s = multiples(n, &m, t);
                if (t == 3) rill_grain(&s, 100);
                CHECK_OK(rill_to_node(&s, &node));
                for (int again = 0; again < 2; again++) {
                    s = rill_of_node(node);
                    CHECK_OK(rill_copy_into(on_threads(&s, 2 * again), buffer, LARGEST,
                                            RILL_TYPE(int64_t), &count));
                    CHECK(are_multiples(buffer, count, n, m) && rill_node_count(node) == count);
                }
                rill_node_free(node);
            }
    free(buffer);
}

TEST(a_sized_node_is_one_fixed_block_and_an_unsized_one_a_spine) {
    for (int64_t m = 1; m <= 2; m++) {
        rill_node *node = NULL;
        rill_stream s = multiples(100000, &m, 0);
        if (!CHECK_OK(rill_to_node(&s, &node))) continue;
        CHECK(m == 1 ? node->piece_count == 1 : node->piece_count > 4);
        rill_node_free(node);
    }
}

TEST(a_small_buffer_is_refused_and_not_overrun) {
    for (int64_t m = 1; m <= 2; m++) FOR_THREADS(t) {
            int64_t buffer[1001] = {[1000] = -1};
            size_t count = 0;
            rill_stream s = multiples(1001 * m, &m, t);
            CHECK_FAILS(rill_copy_into(&s, buffer, 1000, RILL_TYPE(int64_t), &count),
                        RILL_ERR_CAPACITY, "1001 elements do not fit in room for 1000");
            CHECK(count == 1001 && buffer[1000] == -1);
            s = multiples(1000 * m, &m, t);
            CHECK_OK(rill_copy_into(&s, buffer, 1000, RILL_TYPE(int64_t), NULL));
            CHECK(are_multiples(buffer, 1000, 1000 * m, m) && buffer[1000] == -1);
        }
    double wrong[3];
    rill_stream s = rill_range(0, 3);
    CHECK_FAILS(rill_copy_into(&s, wrong, 3, RILL_TYPE(double), NULL), RILL_ERR_TYPE, "holds i64");
}

TEST(an_array_can_be_rewritten_in_place) {
    enum { N = 400000 };
    const int64_t three = 3;
    int64_t *x = malloc(N * sizeof *x);
    FOR_THREADS(t) {
        size_t count = 0;
        for (int64_t i = 0; i < N; i++) x[i] = -i;
        rill_stream s = rill_of_i64(x, N);
        CHECK_OK(rill_copy_into(rill_map(on_threads(&s, t), negated, NULL), x, N,
                                RILL_TYPE(int64_t), NULL));
        s = rill_of_i64(x, N);
        CHECK_OK(rill_copy_into(rill_filter(on_threads(&s, t), divisible, &three), x, N,
                                RILL_TYPE(int64_t), &count));
        CHECK(are_multiples(x, count, N, 3));
        for (int64_t i = 0; i < N; i++) x[i] = i - 5000;
        s = rill_of_i64(x, N);
        CHECK_OK(
            rill_copy_into(rill_skip(on_threads(&s, t), 5000), x, N, RILL_TYPE(int64_t), &count));
        CHECK(are_multiples(x, count, N - 5000, 1));
    }
    free(x);
}

TEST(a_stream_keeps_its_node_alive) {
    rill_node *node = NULL;
    int64_t total = 0;
    rill_stream s = rill_range(0, 1000);
    CHECK_OK(rill_to_node(&s, &node));
    s = rill_of_node(node);
    rill_node_free(node);
    CHECK_OK(rill_sum_i64(&s, &total));
    CHECK_INT(total, 499500);
}

TEST(an_array_past_all_memory_is_refused) {
    rill_array array;
    rill_stream s = rill_range(0, INT64_MAX);
    CHECK_FAILS(rill_to_array(&s, &array), RILL_ERR_NO_MEMORY, "memory");
}

static rill_status filter_to_array(int threads) {
    const int64_t two = 2;
    rill_array array = {0};
    rill_stream s = multiples(3000, &two, threads);
    const rill_status status = rill_to_array(rill_grain(&s, 500), &array);
    CHECK(status ? !array.data : are_multiples(array.data, array.count, 3000, 2));
    rill_array_free(&array);
    return status;
}

TEST(nodes_survive_failed_allocations) {
    fail_each_allocation(filter_to_array);
}
