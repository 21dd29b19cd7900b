/* Calls on what a terminal gave, and those that take no stream. */
#include "tests/arguments/kernels.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

TEST(questions_about_streams) {
    rill_stream spent = {0};
    rill_stream s = rill_of_f64(values, 4);
    rill_close(NULL);
    rill_close(&spent);
    ROW(rill_stream_status(NEEDED(OR_BAD(&s, &spent, CONSUMED, "run or closed"))));
    ROW(rill_explain(NEEDED(OR_BAD(&s, &spent, CONSUMED, "run or closed")), OUT(text)));
    CHECK(!rill_stream_type(NULL).size && !rill_stream_type(&spent).size);
    CHECK(!rill_is_parallel(NULL) && !rill_is_parallel(&spent));
    CHECK(!rill_stream_size(NULL, &got.u64) && !rill_stream_size(&spent, &got.u64));
    CHECK(rill_stream_size(&s, NULL));
    rill_close(&s);
}

TEST(null_and_zeroed_results) {
    rill_array_free(NULL);
    rill_groups_free(NULL);
    rill_histogram_free(NULL);
    rill_ranking_free(NULL);
    rill_node_free(NULL);
    rill_iterator_free(NULL);
    rill_spliterator_free(NULL);
    rill_partial_free(NULL);
    CHECK(!rill_node_count(NULL) && !rill_node_type(NULL).size && !rill_partial_counters(NULL));
    CHECK(!rill_spliterator_estimate_size(NULL) && !rill_spliterator_characteristics(NULL));
    CHECK_INT(rill_spliterator_domain(NULL), RILL_NO_DOMAIN);
    rill_groups set = {0};
    CHECK(!rill_groups_find(NULL, values) && !rill_groups_find(&set, values));
    rill_stream s = rill_of_f64(values, 4);
    CHECK_OK(rill_collect(&s, rill_to_set(), &set, sizeof set));
    CHECK(rill_groups_find(&set, values) && !rill_groups_find(&set, NULL));
    rill_groups_free(&set);
}

TEST(iterators) {
    rill_stream s = rill_of_f64(values, 4);
    rill_iterator *it;
    rill_spliterator *sp;
    if (!CHECK_OK(rill_to_iterator(&s, &it))) return;
    ROW(rill_iterator_next(NEEDED(it), RESULT(f64), OUT(yes)));
    ROW(rill_iterator_next_batch(NEEDED(it), OUT(batch)));
    rill_iterator_free(it);
    s = rill_of_f64(values, 4);
    if (!CHECK_OK(rill_to_spliterator(&s, &sp))) return;
    ROW(rill_spliterator_try_split(NEEDED(sp), OUT(piece)));
    ROW(rill_spliterator_try_advance(NEEDED(sp), OUT(batch)));
    ROW(rill_spliterator_for_each_remaining(NEEDED(sp), K(ignore)));
    ROW(rill_spliterator_stream(NEEDED(sp)));
}

static rill_partial *new_partial(void) {
    rill_stream s = rill_of_f64(values, 4);
    rill_partial *partial = NULL;
    CHECK_OK(rill_collect_partial(&s, rill_summing(), &partial));
    return partial;
}

static rill_status take_in(rill_status (*call)(rill_partial *, const void *, size_t),
                           const rill_array *bytes) {
    rill_partial *const partial = new_partial();
    const size_t n = OR_BAD(OR_BAD(bytes->count, 0, FORMAT, "part"), SIZE_MAX, LIMIT, "memory");
    const rill_status status = call(NEEDED(partial), NEEDED(bytes->data), n);
    rill_partial_free(partial);
    return status;
}

#define PATH(path) NEEDED(OR_BAD(path, "", IO, "No such file"))

TEST(partial_results) {
    rill_partial *const partial = new_partial();
    rill_array bytes = {0};
    char name[64];
    const char *const path = name;
    (void)snprintf(name, sizeof name, "arguments-%d.part", (int)getpid());
    ROW(rill_collect_partial(numbers(), NEEDED(rill_summing()), OUT(partial)));
    ROW(rill_partial_finish(NEEDED(new_partial()), RESULT(f64)));
    ROW(rill_partial_encode(NEEDED(partial), OUT(array)));
    CHECK_OK(rill_partial_encode(partial, &bytes));
    ROW(take_in(rill_partial_absorb, &bytes));
    ROW(take_in(rill_partial_replace, &bytes));
    ROW(rill_save_part(NEEDED(partial), PATH(path), NULL));
    ROW(rill_part_label(PATH(path), OUT(text)));
    ROW(rill_merge_parts(NEEDED((const char *[]){PATH(path)}), COUNT(1), NEEDED(rill_summing()),
                         OUT(partial)));
    CHECK(remove(path) == 0);
    rill_array_free(&bytes);
    rill_partial_free(partial);
}

/* A total that was given bad terms is NaN. */
#define TOTAL(call) ROW((total = (rill_total){0}, call, total_status(&total)))
#define TERMS NEEDED(values)

static rill_status total_status(const rill_total *total) {
    if (!isnan(rill_total_round(total))) return RILL_OK;
    return strstr(rill_last_error(), "null") ? RILL_ERR_ARGUMENT : RILL_ERR_LIMIT;
}

TEST(totals) {
    rill_total total;
    TOTAL(rill_total_add_array(&total, TERMS, NOT_HUGE(4)));
    TOTAL(rill_total_add_array(&total, NULL, 0));
    TOTAL(rill_total_add_products(&total, TERMS, TERMS, NOT_HUGE(4)));
    TOTAL(rill_total_merge(&total, NEEDED(&total)));
    ROW((total = (rill_total){0}, rill_total_add_stream(NEEDED(&total), numbers())));
    rill_total_add_array(NULL, values, 4);
    rill_total_add_products(NULL, values, values, 4);
    rill_total_add_product(NULL, 1, 1);
    rill_total_merge(NULL, &total);
    BAD(total_status(NULL), ARGUMENT, "total is null");
}

static rill_status allocated(void *array) {
    if (array) return rill_free(array);
    return strstr(rill_last_error(), "memory") ? RILL_ERR_NO_MEMORY : RILL_ERR_ARGUMENT;
}

#define PLACEMENT OR_BAD(RILL_PLACE_LOCAL, (rill_placement)INT_MAX, ARGUMENT, "placement")
#define LENGTH(n, status) OR_BAD(n, SIZE_MAX, status, "memory|not all mapped")
#define INDEX OR_BAD(0, UINT32_MAX, ARGUMENT, "4294967295")

TEST(memory_and_machine) {
    static double array[4];
    static uint64_t bytes[4096];
    ROW(allocated(rill_alloc(LENGTH(1, NO_MEMORY), LENGTH(8, NO_MEMORY), PLACEMENT)));
    ROW(allocated(rill_alloc(0, 0, RILL_PLACE_BLOCKED)));
    ROW(rill_free(OR_BAD(NULL, array, ARGUMENT, "rill_alloc")));
    ROW(rill_place(NEEDED(array), LENGTH(4, ARGUMENT), LENGTH(8, ARGUMENT), PLACEMENT));
    ROW(rill_locate_pages(NEEDED(array), LENGTH(4, ARGUMENT), 8, NEEDED(bytes), POSITIVE(4096)));
    ROW(rill_get_topology(OUT(topology)));
    ROW(rill_get_domain(INDEX, OUT(domain)));
    ROW(rill_get_memory(INDEX, OUT(memory)));
    CHECK_INT(rill_domain_of_cpu(UINT32_MAX), RILL_NO_DOMAIN);
    CHECK(!rill_domain_distance(0, UINT32_MAX) && !rill_domain_distance(UINT32_MAX, 0));
    rill_set_pool_limit(SIZE_MAX);
    rill_set_pool_limit(0);
    CHECK_INT(rill_trim(), 0);
    ROW(rill_sum_f64(PLAIN, &got.f64));
    ROW(rill_last_run(OUT(run)));
    ROW(rill_last_run_worker(INDEX, OUT(tally)));
    ROW(rill_last_run_domain(INDEX, OUT(tally)));
}

TEST(names) {
    const char *volatile no_format = NULL;
    CHECK(strstr(rill_status_name((rill_status)INT_MAX), "unknown"));
    CHECK(strstr(rill_kind_name((rill_kind)INT_MAX), "unknown"));
    CHECK(strstr(rill_isa_name((rill_isa)INT_MAX), "unknown"));
    CHECK(!rill_numeric_type(RILL_RECORD).size && !rill_numeric_type((rill_kind)INT_MAX).size);
    CHECK(rill_active_isa() < RILL_ISA_COUNT && *rill_version());
    CHECK(!rill_i128_text((rill_i128){0}, NULL));
    CHECK(rill_fail(RILL_ERR_IO, no_format, 0) == RILL_ERR_IO && !*rill_last_error());
    BAD(rill_fail(RILL_ERR_IO, "%100000d: the cause", 1), IO, "1: the cause");
}
