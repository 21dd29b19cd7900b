/* The standard library's parallel algorithms, which run on oneTBB. */
#include "benchmarks/gather.h"
#include "benchmarks/order.h"
#include "benchmarks/scan.h"
#include "benchmarks/search.h"

#include <algorithm>
#include <execution>
#include <numeric>
#include <omp.h>
#include <oneapi/tbb/task_arena.h>

#ifndef _PSTL_PAR_BACKEND_TBB
#error "this standard library would not run its parallel algorithms on oneTBB"
#endif

namespace {

using std::execution::par_unseq;

/* As many threads as the other variants have. */
tbb::task_arena &arena() {
    static tbb::task_arena shared(omp_get_max_threads());
    return shared;
}

} // namespace

/* The result has room for every element, but pages that stay untouched cost nothing. */
double std_copy_if(void *data) {
    auto *g = static_cast<gathering *>(data);
    g->copy = static_cast<double *>(bench_alloc(g->n * sizeof(double)));
    const double *end = arena().execute([g] {
        return std::copy_if(par_unseq, g->x, g->x + g->n, g->copy,
                            [](double x) { return x > 0.5; });
    });
    g->copied = static_cast<size_t>(end - g->copy);
    return 0;
}

double std_find_if(void *data) {
    const auto *h = static_cast<haystack *>(data);
    return *arena().execute(
        [h] { return std::find_if(par_unseq, h->x, h->x + h->n, [](double x) { return x > 1; }); });
}

double std_inclusive_scan(void *data) {
    const auto *q = static_cast<sequences *>(data);
    arena().execute([q] { std::inclusive_scan(par_unseq, q->x, q->x + q->n, q->sums); });
    return 0;
}

/* Selection reorders, so it works on a copy in `y`. The count is even. */
double std_median(void *data) {
    const auto *v = static_cast<vectors *>(data);
    return arena().execute([v] {
        double *middle = v->y + v->n / 2;
        std::copy(par_unseq, v->x, v->x + v->n, v->y);
        std::nth_element(par_unseq, v->y, middle, v->y + v->n);
        return (*std::max_element(par_unseq, v->y, middle) + *middle) / 2;
    });
}
