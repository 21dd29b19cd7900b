/* A stable sort by keys of any length, built on the unstable sort of single words. An entry holds
 * an element's index in its low bits, and above them as much of its key as fits. Entries that tie
 * on that much are sorted again by what follows. */
#include "base/arith.h"
#include "kernels/sort/sort.h"
#include "ops/sort/ordering.h"

typedef struct ranking {
    const int64_t *words;
    size_t width;
    uint32_t index_bits;
    int64_t index_mask;
} ranking;

typedef struct span {
    int64_t *entries;
    size_t n;
} span;

static int64_t word_of(const ranking *r, int64_t entry, size_t word) {
    return r->words[(size_t)(entry & r->index_mask) * r->width + word];
}

/* Sorts by the leading bits in which this word varies. Returns whether those were all its bits. */
static bool sort_by_word(ranking r, span s, size_t word) {
    int64_t least = INT64_MAX;
    int64_t most = INT64_MIN;
    for (size_t i = 0; i < s.n; i++) {
        const int64_t w = word_of(&r, s.entries[i], word);
        least = w < least ? w : least;
        most = w > most ? w : most;
    }
    const uint64_t range = (uint64_t)most - (uint64_t)least;
    const uint32_t needed = (range ? rill_floor_log2(range) + 1 : 0) + r.index_bits;
    const uint32_t dropped = needed > 63 ? needed - 63 : 0;
    for (size_t i = 0; i < s.n; i++) {
        const uint64_t above = (uint64_t)word_of(&r, s.entries[i], word) - (uint64_t)least;
        s.entries[i] = (int64_t)(above >> dropped << r.index_bits) | (s.entries[i] & r.index_mask);
    }
    if (range) rill_sort_words(s.entries, s.n);
    return !dropped;
}

/* The entries are in order of index, and tie on the words before `word`. The longest run of ties
 * stays in the loop, so each level of recursion halves n. */
static void refine(const ranking *r, span s, size_t word) {
    while (s.n > 1) {
        word += sort_by_word(*r, s, word);
        if (word == r->width) return;
        span longest = {s.entries, 1};
        for (size_t begin = 0, end = 1; begin < s.n; begin = end++) {
            while (end < s.n && (s.entries[end] ^ s.entries[begin]) <= r->index_mask) end++;
            span ties = {s.entries + begin, end - begin};
            if (ties.n > longest.n) {
                const span shorter = longest;
                longest = ties;
                ties = shorter;
            }
            if (ties.n > 1) refine(r, ties, word);
        }
        s = longest;
    }
}

void rill_sort_indirect(const int64_t *words, size_t width, size_t n, int64_t *order) {
    const uint32_t bits = rill_floor_log2(n | 1) + 1;
    const ranking r = {words, width, bits, ((int64_t)1 << bits) - 1};
    for (size_t i = 0; i < n; i++) order[i] = (int64_t)i;
    refine(&r, (span){order, n}, 0);
    for (size_t i = 0; i < n; i++) order[i] &= r.index_mask;
}
