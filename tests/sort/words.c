/* The sort of words, in each form. */
#include "kernels/sort/sort.h"
#include "tests/sort/model.h"

#include <stdlib.h>
#include <string.h>

static int order_of_words(const void *a, const void *b) {
    const int64_t x = *(const int64_t *)a;
    const int64_t y = *(const int64_t *)b;
    return (x > y) - (x < y);
}

/* The word after the last must stay as it is. */
static void check_words(shape s, size_t n, uint32_t depth) {
    uint64_t seed = n;
    int64_t *const in = room_for(n, sizeof *in);
    int64_t *const words = room_for(n, sizeof *in);
    for (size_t i = 0; i < n; i++) in[i] = (int64_t)shaped_bits(s, i, n, &seed);
    int64_t *const expected = model_sort(in, n, sizeof *in, order_of_words, 1);
    FOR_ISAS(isa) {
        memcpy(words, in, n * sizeof *in);
        rill_active_sort_kernels()->sort(words, n, depth);
        CHECK_THAT(!memcmp(words, expected, (n + 1) * sizeof *in), "shape %d of %zu on ISA %d",
                   (int)s, n, isa);
    }
    free(in);
    free(words);
    free(expected);
}

TEST(words_of_every_small_length_are_sorted) {
    for (shape s = 0; s < SHAPES; s++)
        for (size_t n = 0; n <= 400; n++) check_words(s, n, 64);
}

TEST(heapsort_finishes_what_quicksort_has_no_depth_for) {
    for (shape s = 0; s < SHAPES; s++)
        for (uint32_t depth = 0; depth < 4; depth++) check_words(s, 3000 + depth, depth);
}
