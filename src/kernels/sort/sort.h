/* The kernels of sorting. They work on words: signed 64-bit integers that sort as what they stand
 * for does. Every form gives the same result. */
#ifndef RILL_KERNELS_SORT_SORT_H
#define RILL_KERNELS_SORT_SORT_H

#include <rill/types.h>

/* The word of every NaN, and of no other float. */
#define RILL_NAN_WORD INT64_MAX

/* A sorted list of 2^levels - 1 words that cuts all words into buckets. Bucket 2i holds those
 * between splitters i - 1 and i, and bucket 2i + 1 those equal to splitter i. */
typedef struct rill_splitters {
    uint32_t levels;
    const int64_t *sorted; /* followed by INT64_MAX */
    const int64_t *tree;   /* the same as a search tree: node i has the children 2i and 2i + 1 */
} rill_splitters;

typedef struct rill_copying {
    int64_t flip;   /* as for to_words */
    bool backwards; /* it reads towards lower addresses */
    bool far;       /* it writes past the caches, to an address that starts a cache line */
} rill_copying;

typedef struct rill_sort_kernels {
    /* Makes the words of numbers. `flip` is 0, or -1 to reverse their order. */
    void (*to_words)(const void *in, rill_kind kind, int64_t flip, size_t n, int64_t *words);
    /* The inverse, for words that are not those of NaNs. */
    void (*from_words)(const int64_t *words, rill_kind kind, int64_t flip, size_t n, void *out);
    /* A quicksort that turns to heapsort after `depth` levels. */
    void (*sort)(int64_t *words, size_t n, uint32_t depth);
    /* The same between two indexes, as far as is needed to settle some ascending places. */
    void (*select)(int64_t *words, size_t begin, size_t end, const int64_t *places, size_t count,
                   uint32_t depth);
    void (*classify)(const rill_splitters *by, const int64_t *words, size_t n, uint16_t *buckets);
    /* Copies n numbers, and tells whether their words and that of one more never fall. */
    bool (*copy_run)(const void *in, rill_kind kind, rill_copying how, size_t n, void *out);
} rill_sort_kernels;

extern const rill_sort_kernels rill_sort_portable, rill_sort_avx2, rill_sort_avx512;

/* The form for the active instruction set. */
const rill_sort_kernels *rill_active_sort_kernels(void);

/* Sorts in place, in O(n log n) time whatever the input. */
void rill_sort_words(int64_t *words, size_t n);

/* Puts in each of `count` ascending places the word that a sort would, in O(n log n) time at worst
 * and in linear time as a rule. */
void rill_select_words(int64_t *words, size_t n, const int64_t *places, size_t count);

#endif
