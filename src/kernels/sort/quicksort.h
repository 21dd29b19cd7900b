/* Quicksort in place, a row at a time. */
#ifndef RILL_KERNELS_SORT_QUICKSORT_H
#define RILL_KERNELS_SORT_QUICKSORT_H

#include "kernels/sort/network.h"

/* A partition reads this much from one end before it chooses again. */
enum { BLOCK_ROWS = 4 };
#define BLOCK (BLOCK_ROWS * WIDTH)

/* What lies between the two parts that a partition has written. */
typedef struct gap {
    int64_t *low, *high;
} gap;

INLINE void deal_into(gap *g, row v, int64_t pivot) {
    const size_t below = deal(v, pivot, g->low, g->high);
    g->low += below;
    g->high += (ptrdiff_t)below - (ptrdiff_t)WIDTH;
}

/* Moves the words below the pivot to the front, and counts them. n is at least 3 blocks. A block
 * from each end is set aside, and reading from the end with less room keeps a block free at both.
 */
KERNEL size_t partition(int64_t *words, size_t n, int64_t pivot) {
    int64_t aside[3 * BLOCK];
    const size_t odd = n % BLOCK;
    memcpy(aside, words + n - BLOCK, BLOCK * sizeof *words);
    memcpy(aside + BLOCK, words, 2 * BLOCK * sizeof *words);
    gap g = {words, words + n};
    const int64_t *front = words + BLOCK + odd;
    const int64_t *back = words + n - BLOCK;
    while (front != back) {
        const bool from_front = g.high - back > (ptrdiff_t)BLOCK;
        const int64_t *const from = from_front ? front : back - BLOCK;
        front += from_front ? BLOCK : 0;
        back -= from_front ? 0 : BLOCK;
        row v[BLOCK_ROWS];
        UNROLLED for (size_t i = 0; i < BLOCK_ROWS; i++) v[i] = load_row(from + i * WIDTH);
        UNROLLED for (size_t i = 0; i < BLOCK_ROWS; i++) deal_into(&g, v[i], pivot);
    }
    /* Single words go first. The gap is then whole rows, so its two ends never partly overlap. */
    size_t left = 2 * BLOCK + odd;
    while (left % WIDTH) {
        const int64_t word = aside[--left];
        *g.low = g.high[-1] = word;
        g.low += word < pivot;
        g.high -= word >= pivot;
    }
    for (size_t i = 0; i < left; i += WIDTH) deal_into(&g, load_row(aside + i), pivot);
    return (size_t)(g.low - words);
}

INLINE int64_t median(int64_t a, int64_t b, int64_t c) {
    const int64_t low = a < b ? a : b;
    const int64_t high = a < b ? b : a;
    const int64_t capped = c < high ? c : high;
    return capped < low ? low : capped;
}

INLINE int64_t choose_pivot(const int64_t *words, size_t n) {
    const size_t step = n / 9;
    const int64_t *const w = words + step / 2;
    return median(median(w[0], w[3 * step], w[6 * step]), median(w[step], w[4 * step], w[7 * step]),
                  median(w[2 * step], w[5 * step], w[8 * step]));
}

/* Puts `word` in the heap of n words, at or below the free place `at`. */
KERNEL void sift_down(int64_t *heap, size_t n, size_t at, int64_t word) {
    for (size_t child; (child = 2 * at + 1) < n; at = child) {
        child += child + 1 < n && heap[child] < heap[child + 1];
        if (heap[child] <= word) break;
        heap[at] = heap[child];
    }
    heap[at] = word;
}

KERNEL void heap_sort(int64_t *words, size_t n) {
    for (size_t i = n / 2; i-- > 0;) sift_down(words, n, i, words[i]);
    while (n-- > 1) {
        const int64_t last = words[n];
        words[n] = words[0];
        sift_down(words, n, 0, last);
    }
}

KERNEL void quicksort(int64_t *words, size_t n, uint32_t depth) {
    while (n > NETWORK_WORDS) {
        if (!depth--) {
            heap_sort(words, n);
            return;
        }
        const int64_t pivot = choose_pivot(words, n);
        size_t done = partition(words, n, pivot);
        if (done)
            quicksort(words, done, depth);
        else /* The pivot is the least word, so its copies need only come first. */
            done = pivot == INT64_MAX ? n : partition(words, n, pivot + 1);
        words += done;
        n -= done;
    }
    if (n > 1) sort_few(words, n);
}

#endif
