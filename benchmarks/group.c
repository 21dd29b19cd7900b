/* The exact sum of the values of each key. */
#include "benchmarks/group.h"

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

enum { MANY_KEYS = 1 << 20 };

RILL_KEY(row_key, keyed_row, int64_t, r) {
    return r.key;
}
RILL_MAPPER(row_value, keyed_row, double, r) {
    return r.value;
}

static double stream_groups(void *data) {
    keyed_rows *k = data;
    rill_stream s = rill_of(k->rows, k->n, RILL_TYPE(keyed_row));
    rill_collector *sums =
        rill_grouping_by(row_key, NULL, rill_mapping(row_value, NULL, rill_summing()));
    bench_ok(rill_collect(rill_parallel(&s), sums, &k->groups, sizeof k->groups));
    return 0;
}

static keyed_rows *create(size_t n, double keys, uint64_t spacing) {
    keyed_rows *k = bench_alloc(sizeof *k);
    *k = (keyed_rows){.n = n, .rows = bench_alloc(n * sizeof *k->rows)};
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

static void *create_many(size_t n) {
    keyed_rows *k = create(n, MANY_KEYS, 0x9e3779b97f4a7c15U);
    k->copy = memcpy(bench_alloc(n * sizeof *k->copy), k->rows, n * sizeof *k->copy);
    return k;
}

static void prepare(void *data) {
    keyed_rows *k = data;
    rill_groups_free(&k->groups);
    memset(k->sums, 0, sizeof k->sums);
    if (k->copy) memcpy(k->copy, k->rows, k->n * sizeof *k->rows);
}

static void destroy(void *data) {
    keyed_rows *k = data;
    rill_groups_free(&k->groups);
    free(k->rows);
    free(k->copy);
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
    for (size_t i = 0; k->copy && !k->groups.count && i < k->n; i++) {
        sum += k->copy[i].value;
        if (i + 1 < k->n && k->copy[i + 1].key == k->copy[i].key) continue;
        total += sum * sum;
        sum = 0;
    }
    return total;
}

BENCH_CASE(few, .name = "group/few", .elements = 1 << 24, .create = create_few, .destroy = destroy,
           .prepare = prepare, .digest = digest, .tolerance = 1e-10,
           .variants = {{"rill", .run = stream_groups},
                        {"tuned", reduce_by_key, .at_most = 3},
                        BENCH_JAVA("group-few", 16, 0)})

#define PEERS \
    BENCH_TBB("parallel_sort", tbb_sort_rows, .faster_by = 1) BENCH_JAVA("group-many", 16, 1)

BENCH_CASE(many, .name = "group/many", .elements = 1 << 24, .create = create_many,
           .destroy = destroy, .prepare = prepare, .digest = digest, .tolerance = 1e-10,
           .memory_mib = 512, .variants = {{"rill", .run = stream_groups}, PEERS})

#endif
