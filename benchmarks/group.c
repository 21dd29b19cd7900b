/* The exact sum of the values of each key. */
#include "benchmarks/group.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#if BENCH_TUNED

double reduce_by_key(void *data) {
    keyed_rows *k = data;
    const keyed_row *rows = k->rows;
    const size_t n = k->n;
    double *sums = k->sums;
#pragma omp parallel for schedule(static) reduction(+ : sums[:FEW_KEYS])
    for (size_t i = 0; i < n; i++) sums[rows[i].key] += rows[i].value;
    return 0;
}

#endif
#if BENCH_RILL

#define CHILD "RILL_BENCH_GROUPS"
#define SPARSE 0x9e3779b97f4a7c15U

enum { ROWS = 1 << 24, MANY_KEYS = 1 << 20, TEAM_KEYS = 200000 };

RILL_KEY(row_key, keyed_row, int64_t, r) {
    return r.key;
}
RILL_MAPPER(row_value, keyed_row, double, r) {
    return r.value;
}

/* With 0 threads it takes OpenMP's team. */
static void sum_by_key(keyed_rows *k, int threads) {
    rill_stream s = rill_of(k->rows, k->n, RILL_TYPE(keyed_row));
    rill_collector *sums =
        rill_grouping_by(row_key, NULL, rill_mapping(row_value, NULL, rill_summing()));
    bench_ok(rill_collect(threads ? rill_threads(&s, threads) : rill_parallel(&s), sums, &k->groups,
                          sizeof k->groups));
}

static double stream_groups(void *data) {
    sum_by_key(data, 0);
    return 0;
}

static keyed_rows *create(size_t n, double keys, uint64_t spacing) {
    keyed_rows *k = bench_alloc(sizeof *k);
    *k = (keyed_rows){.n = n, .most_keys = (size_t)keys, .rows = bench_alloc(n * sizeof *k->rows)};
    double *draws = bench_uniform(2 * n, 1);
#pragma omp parallel for schedule(static)
    for (size_t i = 0; i < n; i++)
        k->rows[i] =
            (keyed_row){(int64_t)((uint64_t)(draws[2 * i] * keys) * spacing), draws[2 * i + 1]};
    free(draws);
    return k;
}

static void *create_few(size_t n) {
    return create(n, FEW_KEYS, 1);
}

static keyed_rows *with_copy(keyed_rows *k) {
    k->copy = memcpy(bench_alloc(k->n * sizeof *k->copy), k->rows, k->n * sizeof *k->copy);
    return k;
}

static void *create_few_sparse(size_t n) {
    return with_copy(create(n, FEW_KEYS, SPARSE));
}

static void *create_many(size_t n) {
    return with_copy(create(n, MANY_KEYS, SPARSE));
}

static void prepare(void *data) {
    keyed_rows *k = data;
    rill_groups_free(&k->groups);
    memset(k->sums, 0, sizeof k->sums);
    k->hashed = 0;
    if (k->copy) memcpy(k->copy, k->rows, k->n * sizeof *k->rows);
}

static void destroy(void *data) {
    keyed_rows *k = data;
    rill_groups_free(&k->groups);
    free(k->rows);
    free(k->copy);
    free(k->room);
    free(k);
    rill_trim();
}

/* The sum of the squares of the groups' sums, from whichever result there is. */
static double digest(void *data) {
    const keyed_rows *k = data;
    const double *sums = k->groups.count ? k->groups.values : k->sums;
    const size_t count = k->groups.count ? k->groups.count : FEW_KEYS;
    double total = 0;
    double sum = 0;
    for (size_t i = 0; i < count; i++) total += sums[i] * sums[i];
    for (size_t i = 0; i < k->hashed; i++) total += k->copy[i].value * k->copy[i].value;
    for (size_t i = 0; k->copy && !k->groups.count && !k->hashed && i < k->n; i++) {
        sum += k->copy[i].value;
        if (i + 1 < k->n && k->copy[i + 1].key == k->copy[i].key) continue;
        total += sum * sum;
        sum = 0;
    }
    return total;
}

BENCH_CASE(few, .name = "group/few", .elements = ROWS, .create = create_few, .destroy = destroy,
           .prepare = prepare, .digest = digest, .tolerance = 1e-10,
           .variants = {{"rill", .run = stream_groups},
                        {"tuned", reduce_by_key, .at_most = 3},
                        BENCH_JAVA("group-few", 16, 0)})

BENCH_CASE(few_sparse, .name = "group/few-sparse", .elements = ROWS, .create = create_few_sparse,
           .destroy = destroy, .prepare = prepare, .digest = digest, .tolerance = 1e-10,
           .variants = {{"rill", .run = stream_groups},
                        {"a table a thread", .run = group_by_thread}})

#define PEERS \
    BENCH_TBB("parallel_sort", tbb_sort_rows, .faster_by = 1) BENCH_JAVA("group-many", 16, 1)

BENCH_CASE(many, .name = "group/many", .elements = ROWS, .create = create_many, .destroy = destroy,
           .prepare = prepare, .digest = digest, .tolerance = 1e-10, .memory_mib = 512,
           .variants = {{"rill", .run = stream_groups},
                        {"a table a thread", .run = group_by_thread},
                        {"partitioned table", .run = group_partitioned},
                        PEERS})

/* Hard rows, and easy ones to compare them with. */
typedef struct contrast {
    keyed_rows *hard, *easy;
} contrast;

static void *new_contrast(keyed_rows *hard, keyed_rows *easy) {
    contrast *c = bench_alloc(sizeof *c);
    *c = (contrast){hard, easy};
    return c;
}

static void *against_few_keys(size_t n) {
    return new_contrast(create(n, MANY_KEYS, SPARSE), create(n, FEW_KEYS, SPARSE));
}

static keyed_rows *widened(keyed_rows *k) {
    double *draws = bench_uniform(k->n, 2);
    for (size_t i = 0; i < k->n; i++) k->rows[i].value = pow(10, 30 * draws[i]);
    free(draws);
    return k;
}

static void *few_against_alike(size_t n) {
    return new_contrast(widened(create(n, FEW_KEYS, 1)), create(n, FEW_KEYS, 1));
}

static void *many_against_alike(size_t n) {
    return new_contrast(widened(create(n, MANY_KEYS, SPARSE)), create(n, MANY_KEYS, SPARSE));
}

static void prepare_both(void *data) {
    prepare(((contrast *)data)->hard);
    prepare(((contrast *)data)->easy);
}

static void destroy_both(void *data) {
    destroy(((contrast *)data)->hard);
    destroy(((contrast *)data)->easy);
    free(data);
}

static double stream_hard(void *data) {
    return stream_groups(((contrast *)data)->hard);
}

static double stream_easy(void *data) {
    return stream_groups(((contrast *)data)->easy);
}

#define CONTRAST(id, case_name, start, easy_name)                            \
    BENCH_CASE(id, .name = (case_name), .elements = ROWS, .create = (start), \
               .destroy = destroy_both, .prepare = prepare_both,             \
               .variants = {{"rill", .run = stream_hard}, {easy_name, stream_easy, .at_most = 3}})

CONTRAST(keys, "group/many-to-few", against_few_keys, "1,000 sparse keys")
CONTRAST(few_decades, "group/few-30-decades", few_against_alike, "alike values")
CONTRAST(many_decades, "group/many-30-decades", many_against_alike, "alike values")

static double sum_on(void *data, int threads) {
    sum_by_key(data, threads);
    const double result = digest(data);
    prepare(data);
    return result;
}

__attribute__((constructor)) static void serve_if_child(void) {
    if (getenv(CHILD)) bench_serve_teams(sum_on, create(ROWS, TEAM_KEYS, SPARSE));
}

BENCH_TEAM_CASE(on_64, "group/200000-on-64", ROWS, CHILD, 64)
BENCH_TEAM_CASE(on_256, "group/200000-on-256", ROWS, CHILD, 256)

#endif
