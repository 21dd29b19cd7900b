/* The standard library's parallel algorithms, which run on oneTBB. */
#include "benchmarks/gather.h"

#include <algorithm>
#include <execution>
#include <omp.h>
#include <oneapi/tbb/task_arena.h>

#ifndef _PSTL_PAR_BACKEND_TBB
#error "this standard library would not run its parallel algorithms on oneTBB"
#endif

/* The result has room for every element, but pages that stay untouched cost nothing. */
double std_copy_if(void *data) {
    static tbb::task_arena arena(omp_get_max_threads());
    auto *g = static_cast<gathering *>(data);
    g->copy = static_cast<double *>(bench_alloc(g->n * sizeof(double)));
    const double *end = arena.execute([g] {
        return std::copy_if(std::execution::par_unseq, g->x, g->x + g->n, g->copy,
                            [](double x) { return x > 0.5; });
    });
    g->copied = static_cast<size_t>(end - g->copy);
    return 0;
}
