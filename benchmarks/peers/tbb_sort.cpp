/* oneTBB's sort, on a copy that its threads make. */
#include "benchmarks/sort.h"

#include <algorithm>
#include <omp.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_sort.h>
#include <oneapi/tbb/task_arena.h>

double tbb_sort_copy(void *data) {
    static tbb::task_arena arena(omp_get_max_threads());
    auto *s = static_cast<sorting *>(data);
    s->copy = static_cast<double *>(bench_alloc(s->n * sizeof(double)));
    arena.execute([s] {
        tbb::parallel_for(tbb::blocked_range<size_t>(0, s->n, 65536), [s](const auto &part) {
            std::copy_n(s->x + part.begin(), part.size(), s->copy + part.begin());
        });
        tbb::parallel_sort(s->copy, s->copy + s->n);
    });
    return 0;
}
