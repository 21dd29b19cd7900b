#include "kernels/levels.h"

#include "base/memory.h"

#include <string.h>

enum {
    STEP = 1 << RILL_LEVEL_BITS,
    /* The levels whose units a rill_wide takes. */
    LOWEST = RILL_WIDE_LOWEST / STEP,
    HIGHEST = 2000 / STEP,
    PIECE = 53 /* bits of a long term that are added at a time */
};

/* Makes sure of the levels from `low` to `high`. Terms soon reach the next ones too. */
static bool cover(rill_levels **l, int32_t low, int32_t high) {
    rill_levels *const old = *l;
    const int32_t old_high = old ? old->first + (int32_t)old->count - 1 : 0;
    if (old && low >= old->first && high <= old_high) return true;
    low = old && low >= old->first ? old->first : low - (low > LOWEST);
    high = old && high <= old_high ? old_high : high + (high < HIGHEST);
    const uint32_t count = (uint32_t)(high - low + 1);
    rill_levels *const fresh = rill_calloc(1, sizeof *fresh + count * sizeof *fresh->level);
    if (!fresh) return false;
    fresh->first = low;
    fresh->count = count;
    if (old) {
        fresh->wide = old->wide;
        memcpy(fresh->level + (old->first - low), old->level, old->count * sizeof *old->level);
    }
    free(old);
    *l = fresh;
    return true;
}

rill_wide *rill_levels_wide(rill_levels **l) {
    if (!*l && !cover(l, 0, 0)) return NULL;
    if (!(*l)->wide) (*l)->wide = rill_calloc(1, sizeof(rill_wide));
    return (*l)->wide;
}

static rill_status add_to_wide(rill_levels **l, rill_int128 value, int32_t exponent) {
    rill_wide *const wide = rill_levels_wide(l);
    if (!wide) return RILL_ERR_NO_MEMORY;
    rill_wide_add_scaled(wide, value, exponent);
    return RILL_OK;
}

/* Adds a number in the units of a level that exists. A full one is emptied first. */
static rill_status add_to_level(rill_levels **l, int32_t level, rill_int128 value) {
    rill_int128 *const at = (*l)->level + (level - (*l)->first);
    rill_int128 total;
    if (!__builtin_add_overflow(*at, value, &total)) {
        *at = total;
        return RILL_OK;
    }
    const rill_int128 full = *at;
    *at = value;
    return add_to_wide(l, full, level * STEP);
}

rill_status rill_levels_add(rill_levels **l, rill_int128 value, int32_t exponent) {
    if (value && exponent + 128 >= (HIGHEST + 1) * STEP) return add_to_wide(l, value, exponent);
    rill_uint128 size = value < 0 ? -(rill_uint128)value : (rill_uint128)value;
    rill_status status = RILL_OK;
    for (; size && !status; size >>= PIECE, exponent += PIECE) {
        const int zeros = (uint64_t)size ? __builtin_ctzll((uint64_t)size)
                                         : 64 + __builtin_ctzll((uint64_t)(size >> 64));
        size >>= zeros;
        exponent += zeros;
        const int32_t level = exponent >> RILL_LEVEL_BITS;
        const rill_int128 piece =
            (rill_int128)((size & (((uint64_t)1 << PIECE) - 1)) << (exponent - level * STEP));
        status = cover(l, level, level) ? add_to_level(l, level, value < 0 ? -piece : piece)
                                        : RILL_ERR_NO_MEMORY;
    }
    return status;
}

rill_status rill_levels_merge(rill_levels **l, const rill_levels *other) {
    if (!other) return RILL_OK;
    rill_status status = RILL_OK;
    for (uint32_t i = 0; i < other->count && !status; i++) {
        const int32_t level = other->first + (int32_t)i;
        if (!other->level[i]) continue;
        status =
            cover(l, level, level) ? add_to_level(l, level, other->level[i]) : RILL_ERR_NO_MEMORY;
    }
    if (status || !other->wide) return status;
    rill_wide *const wide = rill_levels_wide(l);
    if (!wide) return RILL_ERR_NO_MEMORY;
    rill_wide_merge(wide, other->wide);
    return RILL_OK;
}

void rill_levels_widen(const rill_levels *l, rill_wide *w) {
    if (!l) return;
    if (l->wide) rill_wide_merge(w, l->wide);
    for (uint32_t i = 0; i < l->count; i++)
        rill_wide_add_scaled(w, l->level[i], (l->first + (int32_t)i) * STEP);
}

void rill_levels_free(rill_levels *l) {
    if (l) free(l->wide);
    free(l);
}
