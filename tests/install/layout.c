/* The layouts and the constants that compiled programs depend on. <rill.h> says which structs may
 * grow, and how. No other number here may change. */
#include "tests/support/harness.h"

#include <rill/hdf5.h>

#include <string.h>

typedef struct member {
    const char *name;
    size_t offset, size;
    size_t pinned_offset, pinned_size;
} member;

static void check_members(const char *name, const member *members, size_t n) {
    for (const member *m = members; m < members + n; m++)
        CHECK_THAT(m->offset == m->pinned_offset && m->size == m->pinned_size,
                   "%s.%s has %zu bytes at %zu", name, m->name, m->size, m->offset);
}

/* clang-format off */
#define AT(name, offset, size) \
    {#name, offsetof(pinned, name), sizeof(__typeof__(((pinned *)NULL)->name)), offset, size}
#define STRUCT(T, size, ...) \
    do { \
        typedef T pinned; \
        static const member members[] = {__VA_ARGS__}; \
        CHECK_INT(sizeof(T), size); \
        check_members(#T, members, sizeof members / sizeof *members); \
    } while (0)
#define VALUE CHECK_INT

TEST(descriptors) {
    STRUCT(rill_flat_mapper, 80, AT(batch, 56, 24));
    STRUCT(rill_multi_mapper, 80, AT(batch, 56, 24));
    STRUCT(rill_integrator, 96, AT(batch, 56, 24), AT(state, 80, 16));
    STRUCT(rill_finisher, 80, AT(batch, 56, 24));
    STRUCT(rill_step, 80, AT(batch, 56, 24));
    STRUCT(rill_supplier, 80, AT(batch, 56, 24));
    STRUCT(rill_predicate, 80, AT(batch, 56, 24));
    STRUCT(rill_mapper, 128, AT(struct_size, 0, 8), AT(name, 8, 8), AT(context_size, 16, 8),
           AT(input, 24, 16), AT(output, 40, 16), AT(batch, 56, 24), AT(private_tag, 80, 8), AT(private_batch, 88, 24), AT(private_columns, 112, 8), AT(private_masked, 120, 8));
    STRUCT(rill_key, 80, AT(batch, 56, 24));
    STRUCT(rill_indexed, 128, AT(batch, 56, 24), AT(private_tag, 80, 8));
    STRUCT(rill_consumer, 80, AT(batch, 56, 24));
    STRUCT(rill_reducer, 80, AT(batch, 56, 24));
    STRUCT(rill_accumulator, 80, AT(batch, 56, 24));
    STRUCT(rill_combiner, 80, AT(batch, 56, 24));
    STRUCT(rill_comparator, 80, AT(batch, 56, 24));
    STRUCT(rill_cell, 128, AT(batch, 56, 24), AT(private_tag, 80, 8));
}

TEST(structs_that_start_with_their_size) {
    STRUCT(rill_collector_def, 104, AT(struct_size, 0, 8), AT(characteristics, 8, 4),
           AT(accumulator, 16, 8), AT(combiner, 24, 8), AT(supply, 32, 8), AT(finish, 40, 8),
           AT(result, 48, 16), AT(destroy, 64, 8), AT(release, 72, 8), AT(saved_size, 80, 8),
           AT(save, 88, 8), AT(load, 96, 8));
    STRUCT(rill_attribute, 40, AT(name, 0, 8), AT(text, 8, 8), AT(values, 16, 8), AT(count, 24, 8),
           AT(kind, 32, 4));
    STRUCT(rill_dimension, 40, AT(name, 0, 8), AT(coordinate, 8, 8), AT(length, 16, 8),
           AT(chunk_length, 24, 8), AT(unlimited, 32, 1));
    STRUCT(rill_dataset, 80, AT(name, 0, 8), AT(stored, 8, 4), AT(decoded, 12, 4),
           AT(contents, 16, 8), AT(rank, 24, 8), AT(dimensions, 32, 8), AT(attribute_count, 40, 8),
           AT(attributes, 48, 8), AT(field_count, 56, 8), AT(fields, 64, 8), AT(has_other_fields, 72, 1));
    STRUCT(rill_dataset_options, 104, AT(struct_size, 0, 8), AT(formats, 8, 8), AT(dtype, 16, 8),
           AT(offset, 24, 8), AT(dataset, 32, 8), AT(field, 40, 8), AT(slice, 48, 8),
           AT(raw, 56, 1), AT(skip_absent, 57, 1), AT(renumber, 58, 1), AT(characters, 59, 1),
           AT(least_kind, 60, 4), AT(first_position, 64, 8), AT(applied, 72, 8),
           AT(dropped, 80, 8), AT(visit, 88, 8), AT(context, 96, 8));
    STRUCT(rill_file_options, 32, AT(struct_size, 0, 8), AT(field, 8, 8), AT(dtype, 16, 8),
           AT(slice, 24, 8));
    STRUCT(rill_gatherer_def, 48, AT(struct_size, 0, 8), AT(initialize, 8, 8),
           AT(integrator, 16, 8), AT(combiner, 24, 8), AT(finisher, 32, 8), AT(destroy, 40, 8));
    STRUCT(rill_hdf5_options, 56, AT(struct_size, 0, 8), AT(dataset, 8, 8), AT(field, 16, 8),
           AT(slice, 24, 8), AT(raw, 32, 1), AT(applied, 40, 8), AT(dropped, 48, 8));
    STRUCT(rill_reader_def, 72, AT(struct_size, 0, 8), AT(type, 8, 16), AT(count, 24, 8),
           AT(position_span, 32, 8), AT(open, 40, 8), AT(read, 48, 8), AT(close, 56, 8),
           AT(destroy, 64, 8));
    STRUCT(rill_spliterator_def, 72, AT(struct_size, 0, 8), AT(type, 8, 16),
           AT(characteristics, 24, 4), AT(try_advance, 32, 8), AT(try_split, 40, 8),
           AT(estimate_size, 48, 8), AT(domain, 56, 8), AT(destroy, 64, 8));
    STRUCT(rill_box, 208, AT(struct_size, 0, 8), AT(rank, 8, 8), AT(shape, 16, 64),
           AT(begin, 80, 64), AT(end, 144, 64));
    STRUCT(rill_section, 248, AT(struct_size, 0, 8), AT(data, 8, 8), AT(type, 16, 16), AT(rank, 32, 8), AT(shape, 40, 64), AT(strides, 104, 64), AT(mask, 168, 8), AT(mask_size, 176, 8), AT(mask_strides, 184, 64));
}

TEST(structs_with_reserved_room) {
    STRUCT(rill_groups, 80, AT(count, 0, 8), AT(keys, 8, 8), AT(values, 16, 8),
           AT(key_type, 24, 16), AT(value_type, 40, 16), AT(private_store, 56, 8),
           AT(reserved, 64, 16));
    STRUCT(rill_bins, 64, AT(count, 0, 8), AT(low, 8, 8), AT(high, 16, 8), AT(edges, 24, 8),
           AT(reserved, 32, 32));
    STRUCT(rill_histogram, 120, AT(bins, 0, 8), AT(edges, 8, 8), AT(counts, 16, 8),
           AT(below, 24, 8), AT(above, 32, 8), AT(nan, 40, 8), AT(weights, 48, 8),
           AT(weight_below, 56, 8), AT(weight_above, 64, 8), AT(weight_nan, 72, 8),
           AT(private_owner, 80, 8), AT(reserved, 88, 32));
    STRUCT(rill_pair_summary, 128, AT(count, 0, 8), AT(mean_x, 8, 8), AT(mean_y, 16, 8),
           AT(variance_x, 24, 8), AT(variance_y, 32, 8), AT(covariance, 40, 8),
           AT(sample_variance_x, 48, 8), AT(sample_variance_y, 56, 8), AT(sample_covariance, 64, 8),
           AT(correlation, 72, 8), AT(reserved, 80, 48));
    STRUCT(rill_topology, 120, AT(origin, 0, 4), AT(domains, 4, 4), AT(memories, 8, 4),
           AT(machine_cpus, 12, 4), AT(usable_cpus, 16, 4), AT(threads, 20, 4), AT(binding, 24, 8),
           AT(cancellation, 32, 1), AT(placement_applied, 33, 1), AT(pool_variable_bad, 34, 1),
           AT(pool_bytes, 40, 8), AT(pool_limit, 48, 8), AT(reserved, 56, 64));
    STRUCT(rill_domain_info, 48, AT(cpus, 0, 4), AT(node, 4, 4), AT(cpu_list, 8, 8),
           AT(reserved, 16, 32));
    STRUCT(rill_memory_info, 64, AT(node, 0, 4), AT(domain, 4, 4), AT(bytes, 8, 8), AT(kind, 16, 8),
           AT(usable, 24, 1), AT(reserved, 32, 32));
    STRUCT(rill_summary, 192, AT(count, 0, 8), AT(sum, 8, 8), AT(mean, 16, 8), AT(variance, 24, 8),
           AT(sample_variance, 32, 8), AT(stddev, 40, 8), AT(sample_stddev, 48, 8), AT(min, 56, 8),
           AT(max, 64, 8), AT(argmin, 72, 8), AT(argmax, 80, 8), AT(kind, 88, 4),
           AT(integer_sum, 96, 16), AT(integer_min, 112, 16), AT(integer_max, 128, 16),
           AT(reserved, 144, 48));
    STRUCT(rill_ranking, 64, AT(count, 0, 8), AT(values, 8, 8), AT(positions, 16, 8),
           AT(type, 24, 16), AT(reserved, 40, 24));
    STRUCT(rill_tally, 64, AT(leaves, 0, 8), AT(elements, 8, 8), AT(placed, 16, 8), AT(home, 24, 8),
           AT(reserved, 32, 32));
    STRUCT(rill_run_statistics, 168, AT(total, 0, 64), AT(home_share, 64, 8), AT(workers, 72, 4),
           AT(domains, 76, 4), AT(tasks, 80, 8), AT(cancelled_tasks, 88, 8),
           AT(placement_applied, 96, 1), AT(one_thread_after_fork, 104, 1), AT(reserved, 104, 64));
}

TEST(structs_that_never_change) {
    STRUCT(rill_downstream, 24, AT(next, 0, 8), AT(end, 8, 8), AT(open, 16, 1));
    STRUCT(rill_total, 2048, AT(private_count, 0, 8), AT(private_held, 8, 512),
           AT(private_rest, 520, 1528));
    STRUCT(rill_leaf, 16, AT(begin, 0, 8), AT(end, 8, 8));
    STRUCT(rill_pair, 16, AT(x, 0, 8), AT(y, 8, 8));
    STRUCT(rill_deposit, 16, AT(cell, 0, 8), AT(value, 8, 8));
    STRUCT(rill_weighted_deposit, 24, AT(cell, 0, 8), AT(value, 8, 8), AT(weight, 16, 8));
    STRUCT(rill_array, 72, AT(data, 0, 8), AT(count, 8, 8), AT(type, 16, 16),
           AT(private_memory, 32, 40));
    STRUCT(rill_i128, 16, AT(low, 0, 8), AT(high, 8, 8));
    STRUCT(rill_slice_item, 24, AT(start, 0, 8), AT(stop, 8, 8), AT(step, 16, 8));
    STRUCT(rill_slice, 1544, AT(count, 0, 4), AT(leading, 4, 4), AT(items, 8, 1536));
    STRUCT(rill_slice_range, 24, AT(start, 0, 8), AT(step, 8, 8), AT(count, 16, 8));
    STRUCT(rill_stream, 16, AT(private_pipeline, 0, 8), AT(private_state, 8, 8));
    STRUCT(rill_type, 16, AT(kind, 0, 4), AT(align, 4, 4), AT(size, 8, 8));
    STRUCT(rill_batch, 32, AT(data, 0, 8), AT(count, 8, 8), AT(position, 16, 8),
           AT(offsets, 24, 8));
    STRUCT(rill_patch, 96, AT(rows, 0, 8), AT(length, 8, 8), AT(pitch, 16, 8), AT(index, 24, 8),
           AT(at, 32, 64));
}

TEST(structs_that_callbacks_get) {
    STRUCT(rill_comparison, 56, AT(task, 0, 4), AT(left, 8, 8), AT(left_count, 16, 8),
           AT(right, 24, 8), AT(right_count, 32, 8), AT(run, 40, 8), AT(out, 48, 8));
}

TEST(constants) {
    VALUE(RILL_UNORDERED, 1); VALUE(RILL_CONCURRENT, 2); VALUE(RILL_IDENTITY_FINISH, 4);
    VALUE(RILL_POSITIONS, 8); VALUE(RILL_CF_UNSIGNED, 1); VALUE(RILL_CF_FILL, 2);
    VALUE(RILL_CF_RANGE, 4); VALUE(RILL_CF_SCALE, 8); VALUE(RILL_CF_UNUSABLE, 16);
    VALUE(RILL_PLACE_BLOCKED, 0); VALUE(RILL_PLACE_INTERLEAVED, 1); VALUE(RILL_PLACE_LOCAL, 2);
    VALUE(RILL_TOPOLOGY_DETECTED, 0); VALUE(RILL_TOPOLOGY_DESCRIBED, 1);
    VALUE(RILL_TOPOLOGY_UNREADABLE, 2); VALUE(RILL_COMPARE_PAIR, 0); VALUE(RILL_COMPARE_LEAST, 1);
    VALUE(RILL_COMPARE_GREATEST, 2); VALUE(RILL_COMPARE_MERGE, 3);
    VALUE(RILL_COMPARE_MERGE_RUNS, 4); VALUE(RILL_SPLIT_ORDERED, 1); VALUE(RILL_SPLIT_SIZED, 2);
    VALUE(RILL_SPLIT_SUBSIZED, 4); VALUE(RILL_SPLIT_SORTED, 8); VALUE(RILL_SPLIT_DISTINCT, 16);
    VALUE(RILL_OK, 0); VALUE(RILL_ERR_ARGUMENT, 1); VALUE(RILL_ERR_TYPE, 2);
    VALUE(RILL_ERR_CONSUMED, 3); VALUE(RILL_ERR_EMPTY, 4); VALUE(RILL_ERR_OVERFLOW, 5);
    VALUE(RILL_ERR_NO_MEMORY, 6); VALUE(RILL_ERR_CALLBACK, 7); VALUE(RILL_ERR_IO, 8);
    VALUE(RILL_ERR_FORMAT, 9); VALUE(RILL_ERR_LIMIT, 10); VALUE(RILL_ERR_CAPACITY, 11);
    VALUE(RILL_ERR_ENDLESS, 12); VALUE(RILL_ERR_DUPLICATE_KEY, 13); VALUE(RILL_ISA_PORTABLE, 0);
    VALUE(RILL_ISA_AVX2, 1); VALUE(RILL_ISA_AVX512, 2); VALUE(RILL_RECORD, 0); VALUE(RILL_I8, 1);
    VALUE(RILL_I16, 2); VALUE(RILL_I32, 3); VALUE(RILL_I64, 4); VALUE(RILL_U8, 5);
    VALUE(RILL_U16, 6); VALUE(RILL_U32, 7); VALUE(RILL_U64, 8); VALUE(RILL_F32, 9);
    VALUE(RILL_OP_SUM, 0); VALUE(RILL_OP_MEAN, 1); VALUE(RILL_OP_VARIANCE, 2); VALUE(RILL_OP_MIN, 3);
    VALUE(RILL_OP_MAX, 4); VALUE(RILL_OP_ARGMIN, 5); VALUE(RILL_OP_ARGMAX, 6); VALUE(RILL_OP_COUNT, 7);
    VALUE(RILL_OP_DOT, 8); VALUE(RILL_OP_WEIGHTED_MEAN, 9);
    VALUE(RILL_OP_INTEGER_MIN, 10); VALUE(RILL_OP_INTEGER_MAX, 11);
    VALUE(RILL_F64, 10); VALUE(RILL_ISA_COUNT, 3); VALUE(RILL_NO_DOMAIN, -1);
    VALUE(RILL_PARTIAL_COUNTERS, 4); VALUE(RILL_I128_TEXT_SIZE, 41); VALUE(RILL_TOTAL_HELD_, 64);
}
/* clang-format on */

/* A program from a later version reads its new members there. */
#define ZEROES_RESERVED(out, call)                                            \
    do {                                                                      \
        static const uint64_t zeros[sizeof(out).reserved / sizeof(uint64_t)]; \
        rill_stream s = rill_of(xy, 2, RILL_TYPE(double));                    \
        memset(&(out), 0xff, sizeof(out));                                    \
        CHECK_OK(call);                                                       \
        CHECK(memcmp((out).reserved, zeros, sizeof zeros) == 0);              \
        rill_close(&s);                                                       \
    } while (0)

TEST(reserved_room_is_zero) {
    static const double xy[] = {1, 2};
    rill_stream pair = rill_of(xy, 1, RILL_TYPE(rill_pair));
    union {
        rill_groups groups;
        rill_histogram histogram;
        rill_ranking ranking;
        rill_summary summary;
        rill_pair_summary pairs;
        rill_run_statistics run;
        rill_tally tally;
        rill_topology topology;
        rill_domain_info domain;
        rill_memory_info memory;
    } u;
    ZEROES_RESERVED(u.groups, rill_collect(&s, rill_to_set(), &u.groups, sizeof u.groups));
    rill_groups_free(&u.groups);
    ZEROES_RESERVED(u.histogram, rill_to_histogram(&s, rill_uniform_bins(1, 0, 1), &u.histogram));
    rill_histogram_free(&u.histogram);
    ZEROES_RESERVED(u.ranking, rill_top_k(&s, 1, &u.ranking));
    rill_ranking_free(&u.ranking);
    ZEROES_RESERVED(u.summary, rill_summarize(&s, &u.summary));
    ZEROES_RESERVED(u.pairs, rill_summarize_pairs(&pair, &u.pairs));
    ZEROES_RESERVED(u.run, rill_last_run(&u.run));
    ZEROES_RESERVED(u.tally, rill_last_run_worker(0, &u.tally));
    ZEROES_RESERVED(u.topology, rill_get_topology(&u.topology));
    ZEROES_RESERVED(u.domain, rill_get_domain(0, &u.domain));
    ZEROES_RESERVED(u.memory, rill_get_memory(0, &u.memory));
}
