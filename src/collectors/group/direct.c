#include "collectors/group/direct.h"

#include "base/arith.h"
#include "base/memory.h"
#include "kernels/key.h"

enum { WIDEST_RANGE = 1 << 20, FEWEST_LOOKUPS = 256 };

/* No id reaches the top bit, as there are no more keys than the span. */
#define DEFINE_FIND(name, T)                                                                  \
    static bool name(const rill_direct *d, const T *keys, size_t n, uint32_t *restrict ids) { \
        const uint32_t *const table = d->ids;                                                 \
        const uint64_t base = d->base;                                                        \
        const uint64_t mask = d->span - 1;                                                    \
        uint64_t places = 0;                                                                  \
        uint32_t found = 0;                                                                   \
        _Pragma("GCC unroll 4") for (size_t i = 0; i < n; i++) {                              \
            const T place = (T)(keys[i] - base);                                              \
            places |= place;                                                                  \
            found |= ids[i] = table[place & mask];                                            \
        }                                                                                     \
        return places <= mask && found != UINT32_MAX;                                         \
    }

DEFINE_FIND(find_8, uint8_t)
DEFINE_FIND(find_16, uint16_t)
DEFINE_FIND(find_32, uint32_t)
DEFINE_FIND(find_64, uint64_t)

bool rill_direct_find(rill_direct *d, rill_type type, const void *keys, size_t n, uint32_t *ids) {
    d->lookups += n;
    if (!d->ids) return false;
    switch (type.size) {
    case 1: return find_8(d, keys, n, ids);
    case 2: return find_16(d, keys, n, ids);
    case 4: return find_32(d, keys, n, ids);
    default: return find_64(d, keys, n, ids);
    }
}

static uint64_t place_of(const rill_direct *d, rill_type type, int64_t key) {
    return ((uint64_t)rill_key_flip(key, type.kind) - d->base) & UINT64_MAX >> (64 - 8 * type.size);
}

/* There is room on both sides, so keys that creep cause few rebuilds. */
static rill_status build(rill_direct *d, rill_type type, const void *keys, size_t count) {
    const uint64_t range = (uint64_t)d->greatest - (uint64_t)d->least;
    if (range >= WIDEST_RANGE || d->lookups < FEWEST_LOOKUPS + range) return RILL_OK;
    d->span = (uint64_t)4 << rill_floor_log2(range | 1);
    if (d->most_bytes && d->span * sizeof *d->ids > d->most_bytes) return RILL_OK;
    d->base = (uint64_t)rill_key_flip(d->least, type.kind) - (d->span - range) / 2;
    d->ids = rill_malloc(d->span, sizeof *d->ids);
    if (!d->ids) return RILL_ERR_NO_MEMORY;
    memset(d->ids, 0xff, d->span * sizeof *d->ids);
    for (size_t id = 0; id < count; id++)
        d->ids[place_of(d, type, rill_key_at(keys, type.kind, id))] = (uint32_t)id;
    return RILL_OK;
}

rill_status rill_direct_learn(rill_direct *d, rill_type type, const void *keys, size_t count) {
    if (!rill_is_integer(type.kind)) return RILL_OK;
    for (; d->learnt < count; d->learnt++) {
        const int64_t key = rill_key_at(keys, type.kind, d->learnt);
        if (!d->learnt || key < d->least) d->least = key;
        if (!d->learnt || key > d->greatest) d->greatest = key;
        if (!d->ids) continue;
        const uint64_t place = place_of(d, type, key);
        if (place < d->span) {
            d->ids[place] = (uint32_t)d->learnt;
        } else {
            free(d->ids);
            d->ids = NULL;
        }
    }
    return d->ids ? RILL_OK : build(d, type, keys, count);
}
