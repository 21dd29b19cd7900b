/* An input is two bytes that choose a collector, and a saved part. The part is given its true
 * length and checksum, so that damage reaches the collector's decoder. */
#include "base/arith.h"
#include "io/partial.h"
#include "tests/fuzz/collectors.h"
#include "tests/fuzz/target.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CHECKSUM_BYTES = 4 };

RILL_INDEXED(sample, rill_pair, i) {
    return (rill_pair){(double)(i * 7 % 23) - 9.5,
                       ldexp(i % 2 ? 0.3 : -0.7, (int)(i * i * 9) - 40)};
}

static rill_status collect(const uint8_t *choice, size_t n, rill_partial **out) {
    rill_stream s = rill_tabulate(n, sample, NULL);
    return rill_collect_partial(&s, savable_collector(choice[0] % COLLECTORS, choice[1] % SETTINGS),
                                out);
}

/* A damaged state may make sense, and then gives any result that its collector can. */
static void check_outcome(rill_status status) {
    REQUIRE(!status || *rill_last_error());
    REQUIRE(status == RILL_OK || status == RILL_ERR_FORMAT || status == RILL_ERR_EMPTY ||
            status == RILL_ERR_OVERFLOW || status == RILL_ERR_DUPLICATE_KEY);
}

static void finish(rill_partial *partial) {
    rill_collector *const c = rill_collector_retain(partial->collector);
    void *const result = malloc(c->result.size);
    const rill_status status = rill_partial_finish(partial, result, c->result.size);
    check_outcome(status);
    if (!status) rill_result_release(c, result);
    free(result);
    rill_collector_free(c);
}

/* What rill has accepted, it must be able to save and load again. */
static void check_saved_again(rill_partial *partial) {
    rill_array bytes;
    REQUIRE(!rill_partial_encode(partial, &bytes));
    REQUIRE(!rill_partial_replace(partial, bytes.data, bytes.count));
    rill_array_free(&bytes);
}

/* Adds the part, `times` over, to a state of n elements. Returns whether it was accepted. */
static bool absorb(const uint8_t *choice, size_t n, int times, const uint8_t *part, size_t size) {
    rill_partial *partial;
    rill_status status = collect(choice, n, &partial);
    REQUIRE(!status || status == RILL_ERR_TYPE);
    if (status) return false;
    while (times-- && !status) status = rill_partial_absorb(partial, part, size);
    check_outcome(status);
    if (status) {
        rill_partial_free(partial);
        return false;
    }
    check_saved_again(partial);
    finish(partial);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size < 2) return 0;
    size -= 2;
    uint8_t *const part = copy_of(bytes + 2, size, 0);
    if (size >= RILL_PART_PREFIX + CHECKSUM_BYTES)
        rill_part_end(
            &(rill_encoder){.bytes = part, .size = size - CHECKSUM_BYTES, .capacity = size});
    if (absorb(bytes, 0, 1, part, size)) (void)absorb(bytes, 3, 2, part, size);
    free(part);
    return 0;
}

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);

/* States are mostly 64-bit words, whose extremes libFuzzer's own changes seldom make. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    static const uint64_t words[] = {0,
                                     1,
                                     UINT32_MAX,
                                     UINT64_C(1) << 32,
                                     UINT64_C(1) << 62,
                                     INT64_MAX,
                                     UINT64_C(1) << 63,
                                     UINT64_MAX,
                                     UINT64_C(0x7ff) << 52,
                                     UINT64_C(0xfff) << 52};
    if (seed % 2 || size < 2 + sizeof *words) return LLVMFuzzerMutate(bytes, size, room);
    const size_t at = (seed >> 8) % (size - sizeof *words + 1);
    memcpy(bytes + at, &words[(seed >> 1 & 127) % RILL_LENGTH(words)], sizeof *words);
    return size;
}

void make_seeds(void) {
    for (unsigned i = 0; i < COLLECTORS * SETTINGS; i++) {
        const uint8_t choice[2] = {(uint8_t)(i / SETTINGS), (uint8_t)(i % SETTINGS)};
        rill_partial *partial;
        rill_array bytes;
        const rill_status status = collect(choice, choice[1] == NESTED ? 2 : 5, &partial);
        if (status == RILL_ERR_TYPE) continue;
        REQUIRE(!status && !rill_partial_encode(partial, &bytes));
        REQUIRE(absorb(choice, 0, 1, bytes.data, bytes.count));
        add_seed(choice, sizeof choice, bytes.data, bytes.count);
        rill_array_free(&bytes);
        rill_partial_free(partial);
    }
}
