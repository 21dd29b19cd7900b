/* An input is a byte for the rank, a byte for the shape, and the text of a slice. What it selects
 * is compared with Python's rule, worked out in 128 bits. */
#include "base/arith.h"
#include "tests/fuzz/target.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_AXES = RILL_SLICE_MAX_ITEMS + 2 };

static rill_int128 clamped(int64_t index, rill_int128 extent, bool backwards) {
    const rill_int128 at = index < 0 ? index + extent : index;
    if (at < 0) return -(rill_int128)backwards;
    return at >= extent ? extent - backwards : at;
}

/* Returns whether the item fits the axis. */
static bool select_by_hand(rill_slice_item item, rill_int128 extent, rill_slice_range *out) {
    if (!item.step) {
        const rill_int128 at = item.start < 0 ? item.start + extent : item.start;
        *out = (rill_slice_range){(uint64_t)at, 1, 1};
        return at >= 0 && at < extent;
    }
    const bool backwards = item.step < 0;
    const rill_int128 start = clamped(item.start, extent, backwards);
    const rill_int128 span = clamped(item.stop, extent, backwards) - start;
    const rill_int128 count =
        (backwards ? span < 0 : span > 0) ? (span + (backwards ? 1 : -1)) / item.step + 1 : 0;
    *out =
        (rill_slice_range){count ? (uint64_t)start : 0, count > 1 ? item.step : 1, (uint64_t)count};
    return true;
}

static void check_resolved(const rill_slice *slice, size_t rank, size_t choice) {
    static const uint64_t extents[] = {0, 1, 2, 3, 10, 1000, UINT32_MAX, INT64_MAX - 1, INT64_MAX};
    uint64_t shape[MOST_AXES];
    rill_slice_range got[MOST_AXES];
    for (size_t k = 0; k < rank; k++) shape[k] = extents[(choice + k * (choice / 9)) % 9];
    const rill_status status = rill_slice_resolve(slice, shape, rank, got);
    if (rank > RILL_SLICE_MAX_ITEMS) {
        REQUIRE(status == RILL_ERR_LIMIT);
        return;
    }
    bool fits = slice->count <= rank;
    for (size_t k = 0; k < rank && fits; k++) {
        const size_t skipped = rank - slice->count;
        rill_slice_item item = {INT64_MIN, INT64_MAX, 1};
        if (k < slice->leading) item = slice->items[k];
        if (k >= slice->leading + skipped) item = slice->items[k - skipped];
        rill_slice_range want;
        fits = select_by_hand(item, shape[k], &want);
        REQUIRE(status || memcmp(&want, &got[k], sizeof want) == 0);
    }
    REQUIRE(status == (fits ? RILL_OK : RILL_ERR_ARGUMENT));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size < 2) return 0;
    char *const text = copy_of(bytes + 2, size - 2, 1);
    rill_slice slice;
    const rill_status status = rill_slice_parse(text, &slice);
    free(text);
    if (status) {
        REQUIRE(status == RILL_ERR_ARGUMENT && *rill_last_error());
        return 0;
    }
    REQUIRE(slice.leading <= slice.count && slice.count <= RILL_SLICE_MAX_ITEMS);
    check_resolved(&slice, bytes[0] % (MOST_AXES + 1), bytes[1]);
    return 0;
}

void make_seeds(void) {
    static const char *const texts[] = {
        "2, ..., 10:-10:2",
        "[::-1, +1]",
        ":",
        "...",
        " -1 , 1: , :2, ",
        "None, 1.5",
        "-9223372036854775808:9223372036854775807:-9223372036854775808",
        "::99999999999999999999"};
    for (size_t i = 0; i < RILL_LENGTH(texts); i++)
        add_seed((uint8_t[]){3, (uint8_t)(4 + i)}, 2, texts[i], strlen(texts[i]));
    char longest[2 * RILL_SLICE_MAX_ITEMS];
    for (size_t i = 0; i < sizeof longest; i++) longest[i] = i % 2 ? ',' : '0';
    add_seed((uint8_t[]){RILL_SLICE_MAX_ITEMS, 1}, 2, longest, sizeof longest);
}
