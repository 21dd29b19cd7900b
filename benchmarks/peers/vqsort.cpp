/* Highway's vectorised quicksort, which has one thread, on a copy. */
#include "benchmarks/sort.h"

#include <algorithm>
#include <hwy/contrib/sort/vqsort.h>

double vqsort_copy(void *data) {
    static const hwy::Sorter sorter;
    auto *s = static_cast<sorting *>(data);
    s->copy = static_cast<double *>(bench_alloc(s->n * sizeof(double)));
    std::copy_n(s->x, s->n, s->copy);
    sorter(s->copy, s->n, hwy::SortAscending());
    return 0;
}
