#include "tests/arguments/kernels.h"

#include <limits.h>
#include <math.h>

static void on_close(void *ctx) {
    (void)ctx;
}

#define THREADS(n) POSITIVE(OR_BAD(n, INT_MIN, ARGUMENT, "-2147483648"))

TEST(settings) {
    ROW(rill_sequential(doubles()));
    ROW(rill_parallel(doubles()));
    ROW(rill_team(doubles()));
    ROW(rill_unordered(doubles()));
    ROW(rill_threads(doubles(), THREADS(INT_MAX)));
    ROW(rill_grain(rill_parallel(doubles()), POSITIVE(UINT64_MAX)));
    ROW(rill_follow(doubles(), OR_BAD(values, NULL, ARGUMENT, "(nil)"),
                    POSITIVE(OR_BAD(8, SIZE_MAX, ARGUMENT, "size"))));
    ROW(rill_on_close(doubles(), NEEDED(on_close), NULL));
    ROW(rill_on_progress(doubles(), NULL, NULL));
    ROW(rill_stream_fail(doubles(), RILL_OK));
}

TEST(steps_with_kernels) {
    ROW(rill_filter(numbers(), K(small)));
    ROW(rill_map(numbers(), K(twice)));
    ROW(rill_peek(numbers(), K(ignore)));
    ROW(rill_take_while(numbers(), K(small)));
    ROW(rill_drop_while(numbers(), K(small)));
    ROW(rill_flat_map(numbers(), K(digits)));
    ROW(rill_map_multi(numbers(), K(echo)));
    ROW(rill_distinct_by_key(numbers(), K(whole)));
    ROW(rill_sorted_by(numbers(), K(order)));
    ROW(rill_sorted_by_key(numbers(), K(whole)));
    ROW(rill_sorted_by_key_reversed(numbers(), K(whole)));
    ROW(rill_prefix_scan(numbers(), K(plus), NULL));
    ROW(rill_prefix_scan_exclusive(numbers(), K(plus), NEEDED(values)));
}

#define BOUND(x) OR_BAD(x, NAN, ARGUMENT, "NaN")

TEST(steps_without_kernels) {
    uint64_t dropped;
    ROW(rill_skip(rill_skip(doubles(), 0), UINT64_MAX));
    ROW(rill_limit(rill_limit(doubles(), UINT64_MAX), 0));
    ROW(rill_distinct(doubles()));
    ROW(rill_enumerate(doubles()));
    ROW(rill_sorted(numbers()));
    ROW(rill_sorted_reversed(numbers()));
    ROW(rill_prefix_sum(numbers()));
    ROW(rill_prefix_sum_exclusive(numbers()));
    ROW(rill_as_f64(numbers()));
    ROW(rill_as_i64(numbers()));
    ROW(rill_convert(numbers(), OR_BAD(RILL_U8, RILL_RECORD, ARGUMENT, "kind")));
    BAD(rill_convert(PLAIN, (rill_kind)INT_MAX), ARGUMENT, "kind");
    ROW(rill_drop_nan(numbers()));
    ROW(rill_keep_finite(numbers()));
    ROW(rill_keep_range(numbers(), BOUND(-INFINITY), BOUND(0)));
    ROW(rill_keep_range_i64(numbers(), INT64_MIN, INT64_MAX));
    ROW(rill_keep_range_u64(numbers(), UINT64_MAX, 0));
    ROW(rill_drop_fill(integers(), 1e308));
    ROW(rill_drop_fill_i64(numbers(), INT64_MIN));
    ROW(rill_drop_fill_u64(numbers(), UINT64_MAX));
    ROW(rill_count_dropped(rill_drop_nan(doubles()), NEEDED(&dropped)));
    BAD(rill_count_dropped(PLAIN, &dropped), ARGUMENT, "count_dropped");
    ROW(rill_leaves(stream(rill_range(0, 4))));
    BAD(rill_leaves(PLAIN), ARGUMENT, "range");
    ROW(rill_shard(doubles(), OR_BAD(0, UINT64_MAX, ARGUMENT, "shard"), POSITIVE(UINT64_MAX)));
}

#define GATHERER(...) (&(rill_gatherer_def){.struct_size = sizeof(rill_gatherer_def), __VA_ARGS__})

TEST(gatherers) {
    ROW(rill_gather(numbers(), NEEDED(rill_fold(add, NULL, NULL))));
    ROW(rill_window_fixed(COUNT(2)));
    ROW(rill_window_sliding(COUNT(2)));
    ROW(rill_fold(K(add), NULL));
    ROW(rill_scan(K(add), NULL));
    ROW(rill_map_concurrent(THREADS(OR_BAD(2, INT_MAX, LIMIT, "4096")), K(twice)));
    ROW(rill_and_then(NEEDED(rill_window_fixed(1)), NEEDED(rill_window_fixed(1))));
    ROW(rill_gatherer_of(sized(GATHERER(.integrator = kernel(pass), .combiner = optional(merge))),
                         NULL));
    BAD(rill_gatherer_of(GATHERER(.integrator = pass, .combiner = merge_bytes), NULL), TYPE,
        "combiner");
    rill_gatherer_free(NULL);
    CHECK(!rill_downstream_flush(NULL));
}
