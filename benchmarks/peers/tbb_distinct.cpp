/* The yardstick for distinct: only the sort with which sort-and-unique would start. */
#include "benchmarks/distinct.h"

#include <omp.h>
#include <oneapi/tbb/parallel_sort.h>
#include <oneapi/tbb/task_arena.h>

double tbb_sort_repeats(void *data) {
    static tbb::task_arena arena(omp_get_max_threads());
    const auto *r = static_cast<const repeats *>(data);
    arena.execute([r] { tbb::parallel_sort(r->copy, r->copy + r->n); });
    return 0;
}
