/* oneTBB's sort of rows by key, which is only the first step of grouping them. */
#include "benchmarks/group.h"

#include <omp.h>
#include <oneapi/tbb/parallel_sort.h>
#include <oneapi/tbb/task_arena.h>

double tbb_sort_rows(void *data) {
    static tbb::task_arena arena(omp_get_max_threads());
    auto *k = static_cast<keyed_rows *>(data);
    arena.execute([k] {
        tbb::parallel_sort(k->copy, k->copy + k->n,
                           [](const keyed_row &a, const keyed_row &b) { return a.key < b.key; });
    });
    return 0;
}
