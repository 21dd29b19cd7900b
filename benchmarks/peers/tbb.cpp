/* The oneTBB baselines, built like the tuned loops. */
#include "benchmarks/sum.h"

#include <functional>
#include <omp.h>
#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_reduce.h>
#include <oneapi/tbb/task_arena.h>

namespace {

using range = tbb::blocked_range<size_t>;

/* As many threads as the other variants have. */
tbb::task_arena &arena() {
    static tbb::task_arena shared(omp_get_max_threads());
    return shared;
}

} // namespace

double tbb_filtered(void *data) {
    const auto *v = static_cast<const vectors *>(data);
    const auto add = [v](const range &part, double sum) {
        const double *x = v->x + part.begin();
        const size_t n = part.size();
#pragma omp simd reduction(+ : sum)
        for (size_t i = 0; i < n; i++) sum += x[i] > 0.5 ? x[i] * x[i] : 0;
        return sum;
    };
    return arena().execute(
        [&] { return tbb::parallel_reduce(range(0, v->n, 16384), 0.0, add, std::plus<>()); });
}
