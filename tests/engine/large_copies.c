/* Outputs that are written past the caches. */
#include "base/isa.h"
#include "kernels/kernels.h"
#include "tests/support/scenario.h"

#include <stdlib.h>
#include <string.h>

enum { SIZE = 3, COUNT = RILL_FAR_BYTES / SIZE + 5, BYTES = COUNT * SIZE, MARGIN = 128 };
static const rill_type triple = {RILL_RECORD, 1, SIZE};

static char *random_bytes(void) {
    char *const bytes = malloc(BYTES + sizeof(uint64_t));
    uint64_t seed = 1;
    for (size_t at = 0; at < BYTES; at += sizeof(uint64_t))
        memcpy(bytes + at, &(uint64_t){random_bits(&seed)}, sizeof(uint64_t));
    return bytes;
}

TEST(a_large_copy_fills_any_buffer_and_nothing_around_it) {
    static const char zeros[MARGIN];
    char *const in = random_bytes();
    for (int isa = 0; isa <= (int)rill_best_isa(); isa++) {
        rill_isa_force((rill_isa)isa);
        for (int threads = 1; threads <= 3; threads += 2) {
            char *const room = calloc(BYTES + 3 * MARGIN, 1);
            char *const out = room + MARGIN + 7 * threads;
            rill_stream s = rill_of(in, COUNT, triple);
            if (threads > 1) rill_grain(&s, 1025); /* leaves end with a batch of one */
            CHECK_OK(rill_copy_into(on_threads(&s, threads), out, COUNT, triple, NULL));
            CHECK(!memcmp(out, in, BYTES));
            CHECK(!memcmp(out - MARGIN, zeros, MARGIN) && !memcmp(out + BYTES, zeros, MARGIN));
            free(room);
        }
    }
    free(in);
}

TEST(a_large_copy_may_be_in_place) {
    char *const expected = random_bytes();
    for (int threads = 1; threads <= 2; threads++) {
        char *const x = random_bytes();
        rill_stream s = rill_of(x, COUNT, triple);
        CHECK_OK(rill_copy_into(rill_skip(on_threads(&s, threads), 1), x, COUNT, triple, NULL));
        CHECK(!memcmp(x, expected + SIZE, BYTES - SIZE));
        free(x);
    }
    free(expected);
}
