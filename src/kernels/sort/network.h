/* A bitonic network over 2^bits rows in registers. Word number e lies in lane e >> bits of row
 * e % 2^bits, so that most steps compare whole rows and move nothing between lanes. */
#ifndef RILL_KERNELS_SORT_NETWORK_H
#define RILL_KERNELS_SORT_NETWORK_H

#include "kernels/sort/rows.h"

enum { MOST_ROWS = 16 };
#define NETWORK_WORDS (MOST_ROWS * WIDTH)

/* Orders each word e with word e ^ mask. `top` is the highest bit of the mask. */
INLINE void order_pairs(row *v, int bits, int mask, int top) {
    const int across = mask >> bits;
    UNROLLED for (int i = 0; i < MOST_ROWS; i++) {
        const int j = i ^ (mask & ((1 << bits) - 1));
        if (i >= 1 << bits || j < i) continue;
        const row other = across ? exchange(v[j], across) : v[j];
        const row low = lows(v[i], other);
        const row high = highs(v[i], other);
        v[i] = across ? mix(low, high, top >> bits) : low;
        if (j != i) v[j] = across ? exchange(mix(high, low, top >> bits), across) : high;
    }
}

/* Merges sorted runs of 2^level words in pairs, if there is more than one. */
INLINE void merge_runs(row *v, int bits, int level) {
    if (level >= bits + WIDTH_BITS) return;
    order_pairs(v, bits, (2 << level) - 1, 1 << level);
    UNROLLED for (int step = 5; step >= 0; step--) {
        if (step < level) order_pairs(v, bits, 1 << step, 1 << step);
    }
}

/* Done `bits` times, this puts the words in the order of memory. */
INLINE void shuffle_rows(row *v, int bits) {
    row zipped[MOST_ROWS];
    UNROLLED for (int i = 0; i < MOST_ROWS; i++) {
        if (i < 1 << bits) zipped[i] = zip(v[i / 2], v[i / 2 + (1 << bits) / 2], i % 2);
    }
    UNROLLED for (int i = 0; i < MOST_ROWS; i++) {
        if (i < 1 << bits) v[i] = zipped[i];
    }
}

INLINE void sort_rows(int64_t *words, size_t n, int bits) {
    row v[MOST_ROWS];
    UNROLLED for (size_t i = 0; i < MOST_ROWS; i++) {
        const size_t at = rill_least(i * WIDTH, n);
        if (i < 1U << bits) v[i] = load_some(words + at, n - at);
    }
    UNROLLED for (int level = 0; level < 7; level++) merge_runs(v, bits, level);
    UNROLLED for (int round = 0; round < 4; round++) {
        if (round < bits) shuffle_rows(v, bits);
    }
    UNROLLED for (size_t i = 0; i < MOST_ROWS; i++) {
        const size_t at = rill_least(i * WIDTH, n);
        if (i < 1U << bits) store_some(words + at, v[i], n - at);
    }
}

/* For at most NETWORK_WORDS. */
KERNEL void sort_few(int64_t *words, size_t n) {
    if (n <= 2 * WIDTH)
        sort_rows(words, n, 1);
    else if (n <= 4 * WIDTH)
        sort_rows(words, n, 2);
    else if (n <= 8 * WIDTH)
        sort_rows(words, n, 3);
    else
        sort_rows(words, n, 4);
}

#endif
