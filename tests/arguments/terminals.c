#include "tests/arguments/kernels.h"

#include <math.h>

TEST(general_terminals) {
    ROW(rill_count(doubles(), OUT(u64)));
    ROW(rill_for_each(numbers(), K(ignore)));
    ROW(rill_for_each_ordered(numbers(), K(ignore)));
    ROW(rill_any_match(numbers(), K(small), OUT(yes)));
    ROW(rill_all_match(numbers(), K(small), OUT(yes)));
    ROW(rill_none_match(numbers(), K(small), OUT(yes)));
    ROW(rill_find_first(doubles(), RESULT(f64)));
    ROW(rill_find_any(doubles(), RESULT(f64)));
    ROW(rill_reduce(numbers(), K(plus), NULL, RESULT(f64)));
    ROW(rill_collect_range(stream(rill_range(0, 4)), kernel(length), K(merge), RESULT(f64)));
    ROW(rill_to_array(doubles(), OUT(array)));
    ROW(rill_to_node(doubles(), OUT(node)));
    ROW(rill_to_iterator(doubles(), OUT(iterator)));
    ROW(rill_to_spliterator(doubles(), OUT(piece)));
    ROW(rill_copy_into(numbers(), NEEDED(got.f64s), OR_BAD(SIZE_MAX, 0, CAPACITY, "room"),
                       type(F64), NULL));
    BAD(rill_to_array(plain(rill_range(0, INT64_MAX)), &got.array), NO_MEMORY, "memory");
}

#define BINS rill_uniform_bins(COUNT(2), 0, OR_BAD(1, INFINITY, ARGUMENT, "finite"))

static const rill_op two_ops[] = {RILL_OP_MEAN, RILL_OP_MAX};

TEST(numeric_terminals) {
    static const float floats[] = {1, 2};
    ROW(rill_sum_f64(numbers(), OUT(f64)));
    ROW(rill_sum_i64(integers(), OUT(i64)));
    ROW(rill_sum_u64(integers(), OUT(u64)));
    ROW(rill_sum_i128(integers(), OUT(i128)));
    BAD(rill_sum_i64(PLAIN, &got.i64), TYPE, "f64");
    ROW(rill_mean(numbers(), OUT(f64)));
    ROW(rill_min(numbers(), RESULT(f64)));
    ROW(rill_max(numbers(), RESULT(f64)));
    ROW(rill_summarize(numbers(), OUT(summary)));
    ROW(rill_dot(pairs(), OUT(f64)));
    ROW(rill_weighted_mean(pairs(), OUT(f64)));
    ROW(rill_summarize_pairs(pairs(), OUT(pairs)));
    ROW(rill_sum_each(pairs(), NEEDED(got.f64s), COUNT(2)));
    ROW(rill_reduce_each(pairs(), NEEDED(two_ops), NEEDED(got.f64s), COUNT(2)));
    ROW(rill_dot_f64(NEEDED(values), NEEDED(values), NOT_HUGE(4), OUT(f64)));
    ROW(rill_dot_f32(NEEDED(floats), NEEDED(floats), NOT_HUGE(2), OUT(f64)));
    ROW(rill_count_keys(integers(), NEEDED(got.u64s), COUNT(4)));
    ROW(rill_to_histogram(numbers(), BINS, OUT(histogram)));
    ROW(rill_to_weighted_histogram(pairs(), rill_explicit_bins(COUNT(3), NEEDED(values)),
                                   OUT(histogram)));
}

#define PLACE NULL, 0, OUT(u64)
#define FRACTIONS NEEDED(&(double){OR_BAD(1, NAN, ARGUMENT, "nan")}), COUNT(1)

TEST(order_statistics) {
    ROW(rill_argmin(numbers(), &got.f64, size(8), OUT(u64)));
    ROW(rill_argmax(numbers(), PLACE));
    ROW(rill_argmin_by_key(numbers(), K(whole), PLACE));
    ROW(rill_argmax_by_key(numbers(), K(whole), &got.f64, size(8), OUT(u64)));
    ROW(rill_top_k(numbers(), SIZE_MAX, OUT(ranking)));
    ROW(rill_bottom_k(numbers(), 0, OUT(ranking)));
    ROW(rill_top_k_by_key(numbers(), 0, K(whole), OUT(ranking)));
    ROW(rill_bottom_k_by_key(numbers(), SIZE_MAX, K(whole), OUT(ranking)));
    ROW(rill_quantiles(numbers(), FRACTIONS, OUT(f64)));
    ROW(rill_median(numbers(), OUT(f64)));
}

#define COLLECTS(s, collector, member) ROW(rill_collect(s, collector, RESULT(member)))

TEST(numeric_collectors) {
    COLLECTS(doubles(), NEEDED(rill_counting()), u64);
    COLLECTS(numbers(), rill_summing(), f64);
    COLLECTS(integers(), rill_summing_i64(), i64);
    COLLECTS(integers(), rill_summing_u64(), u64);
    COLLECTS(integers(), rill_summing_i128(), i128);
    COLLECTS(numbers(), rill_averaging(), f64);
    COLLECTS(numbers(), rill_minimizing(), f64);
    COLLECTS(numbers(), rill_maximizing(), f64);
    COLLECTS(numbers(), rill_summarizing(), summary);
    COLLECTS(pairs(), rill_summing_products(), f64);
    COLLECTS(pairs(), rill_weighted_averaging(), f64);
    COLLECTS(pairs(), rill_summarizing_pairs(), pairs);
    COLLECTS(numbers(), rill_summing_each(COUNT(1)), f64);
    COLLECTS(numbers(), rill_reducing_each(NEEDED(two_ops), COUNT(1)), f64);
    COLLECTS(integers(), rill_counting_keys(COUNT(64)), u64s);
    COLLECTS(numbers(), rill_binning(BINS), histogram);
    COLLECTS(pairs(), rill_weighted_binning(BINS), histogram);
    COLLECTS(numbers(), rill_min_by(K(order)), f64);
    COLLECTS(numbers(), rill_max_by(K(order)), f64);
    COLLECTS(numbers(), rill_locating_min(optional(whole), NULL), i128);
    COLLECTS(numbers(), rill_locating_max(NULL, NULL), i128);
    COLLECTS(numbers(), rill_ranking_top(0, optional(whole), NULL), ranking);
    COLLECTS(numbers(), rill_ranking_bottom(SIZE_MAX, NULL, NULL), ranking);
    COLLECTS(numbers(), rill_selecting_quantiles(FRACTIONS), f64);
    COLLECTS(numbers(), rill_selecting_median(), f64);
}

#define OP OR_BAD(RILL_OP_MAX, (rill_op)99, ARGUMENT, "99")
#define RANK POSITIVE(OR_BAD(2, SIZE_MAX, LIMIT, "rank"))
#define AXES OP, NEEDED(((size_t[]){2, 2})), RANK, OR_BAD(3, 4, ARGUMENT, "ax")
#define OFFSETS(T) OP, NEEDED(((T[]){0, 4}))
#define DEPOSITS strictly(rill_of(&(rill_deposit){0, 1}, 1, RILL_TYPE(rill_deposit)))

TEST(results_that_are_arrays) {
    ROW(rill_reduce_axes(numbers(), AXES, OUT(f64), OR_BAD(1, 7, ARGUMENT, "7")));
    ROW(rill_reduce_segments_i32(numbers(), OFFSETS(int32_t), OUT(f64), NOT_HUGE(1)));
    ROW(rill_reduce_segments_u32(numbers(), OFFSETS(uint32_t), OUT(f64), NOT_HUGE(1)));
    ROW(rill_reduce_segments_i64(numbers(), OFFSETS(int64_t), OUT(f64), NOT_HUGE(1)));
    ROW(rill_reduce_segments_u64(numbers(), OFFSETS(uint64_t), OUT(f64), NOT_HUGE(1)));
    ROW(rill_reduce_cells(DEPOSITS, OP, OUT(f64), NOT_HUGE(1)));
    COLLECTS(numbers(), rill_reducing_axes(AXES), f64);
    COLLECTS(numbers(), rill_reducing_segments_i32(OFFSETS(int32_t), NOT_HUGE(1)), f64);
    COLLECTS(numbers(), rill_reducing_segments_u32(OFFSETS(uint32_t), NOT_HUGE(1)), f64);
    COLLECTS(numbers(), rill_reducing_segments_i64(OFFSETS(int64_t), NOT_HUGE(1)), f64);
    COLLECTS(numbers(), rill_reducing_segments_u64(OFFSETS(uint64_t), NOT_HUGE(1)), f64);
    COLLECTS(DEPOSITS, rill_reducing_cells(OP, NOT_HUGE(1)), f64);
}

#define SUM NEEDED(rill_summing())
#define OWN(...) (&(rill_collector_def){.struct_size = sizeof(rill_collector_def), __VA_ARGS__})

TEST(composed_collectors) {
    static const char *const words[] = {"a", "b"};
    static rill_collector *const none[1];
    COLLECTS(numbers(), rill_reducing(K(plus), NULL), f64);
    COLLECTS(numbers(), rill_accumulating(kernel(add), K(merge), NULL), f64);
    COLLECTS(
        numbers(),
        rill_collector_of(sized(OWN(.accumulator = kernel(add), .combiner = kernel(merge))), NULL),
        f64);
    BAD(rill_collect(PLAIN, rill_accumulating(add, merge_bytes, NULL, NULL), &got.f64, 8), TYPE,
        "combiner");
    BAD(rill_collect(PLAIN, rill_collector_of(OWN(.characteristics = UINT32_MAX), NULL), &got.f64,
                     8),
        ARGUMENT, "characteristics");
    COLLECTS(doubles(), rill_to_list(), array);
    COLLECTS(strictly(rill_of(words, 2, RILL_TYPE(char *))), rill_joining(NULL, NULL, NULL), text);
    COLLECTS(numbers(), rill_mapping(K(twice), SUM), f64);
    COLLECTS(numbers(), rill_filtering(K(small), SUM), f64);
    COLLECTS(numbers(), rill_flat_mapping(K(echo), SUM), f64);
    COLLECTS(numbers(), rill_collecting_and_then(SUM, K(twice)), f64);
    COLLECTS(numbers(), rill_teeing(NEEDED((rill_collector *[]){SUM}), 1), f64);
    BAD(rill_collect(PLAIN, rill_teeing(none, 0), &got.f64, 8), ARGUMENT, "teeing");
    BAD(rill_collect(PLAIN, rill_teeing(none, SIZE_MAX), &got.f64, 8), LIMIT, "teeing");
    COLLECTS(numbers(), rill_grouping_by(optional(whole), NULL, SUM), groups);
    COLLECTS(numbers(), rill_grouping_by_text(optional(word), NULL, SUM), groups);
    COLLECTS(numbers(), rill_grouping_by_concurrent(optional(whole), NULL, SUM), groups);
    COLLECTS(numbers(), rill_partitioning_by(K(small), SUM), groups);
    COLLECTS(doubles(), rill_to_set(), groups);
    COLLECTS(numbers(), rill_to_map(optional(whole), optional(twice), optional(plus), NULL),
             groups);
    rill_collector_free(NULL);
}
