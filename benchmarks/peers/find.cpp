#include "benchmarks/search.h"

#include <algorithm>
#include <execution>
#include <omp.h>
#include <oneapi/tbb/task_arena.h>

double std_find_if(void *data) {
    static tbb::task_arena arena(omp_get_max_threads());
    const auto *h = static_cast<haystack *>(data);
    return *arena.execute([h] {
        return std::find_if(std::execution::par_unseq, h->x, h->x + h->n,
                            [](double x) { return x > 1; });
    });
}
