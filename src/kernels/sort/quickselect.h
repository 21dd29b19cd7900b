/* A quicksort that leaves out the parts in which no place is wanted. */
#ifndef RILL_KERNELS_SORT_QUICKSELECT_H
#define RILL_KERNELS_SORT_QUICKSELECT_H

#include "kernels/sort/quicksort.h"

KERNEL void quickselect(int64_t *words, size_t begin, size_t end, const int64_t *places,
                        size_t count, uint32_t depth) {
    for (; count && end - begin > NETWORK_WORDS && depth; depth--) {
        const size_t n = end - begin;
        const int64_t pivot = choose_pivot(words + begin, n);
        const size_t below = partition(words + begin, n, pivot);
        size_t cut = begin + below;
        /* If the pivot is the least word, its copies need only come first. */
        if (!below) cut += pivot == INT64_MAX ? n : partition(words + begin, n, pivot + 1);
        size_t before = 0;
        while (before < count && (size_t)places[before] < cut) before++;
        if (below) quickselect(words, begin, cut, places, before, depth - 1);
        begin = cut;
        places += before;
        count -= before;
    }
    if (count) quicksort(words + begin, end - begin, depth);
}

#endif
