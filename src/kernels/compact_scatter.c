/* A block of terms goes through the sums a level at a time, until nothing is left of it. */
#include "kernels/compact_scatter.h"

#include "kernels/kernels.h"
#include "kernels/spill.h"

#include <math.h>

enum {
    AT_ONCE = 256,
    FEW = 16 /* terms, which are not worth a kernel */
};

static inline void *place_of(rill_levels_at to, size_t i) {
    return to.stride ? to.first + to.ids[i] * to.stride : to.first;
}

static rill_status add_singly(rill_levels_at sums, const double *x, size_t n) {
    rill_status status = RILL_OK;
    for (size_t i = 0; i < n && !status; i++) status = rill_compact_add(place_of(sums, i), x[i]);
    return status;
}

static rill_status add_to_spills(rill_levels_at sums, const double *x, size_t n) {
    uint16_t left[AT_ONCE];
    size_t count = 0;
    for (size_t i = 0; i < n; i++) {
        left[count] = (uint16_t)i;
        count += x[i] != 0;
    }
    rill_status status = RILL_OK;
    for (size_t k = 0; k < count && !status; k++) {
        rill_compact *const s = place_of(sums, left[k]);
        const double term = x[left[k]];
        if (!s->spill)
            status = rill_compact_add_slowly(s, term);
        else if (!rill_two_levels_add(s->spill->level, s->spill->level + 1, term))
            status = rill_spill_add(&s->spill, term);
    }
    return status;
}

/* Clears the errors of sums that are rightly not finite. Returns false if one overflowed. */
static bool clear_nans(const double *x, const double *before, size_t n, double *errors) {
    for (size_t i = 0; i < n; i++) {
        if (!isnan(errors[i])) continue;
        if (isfinite(x[i]) && isfinite(before[i])) return false;
        errors[i] = 0;
    }
    return true;
}

/* After an overflow, which this gives as RILL_LEFT_NAN, the levels are as they were. */
static rill_left add_to_level(rill_levels_at to, const double *x, size_t n, double *errors,
                              rill_ahead *ahead) {
    _Alignas(RILL_CACHE_LINE) double before[AT_ONCE];
    const rill_left left = rill_kernels()->add_to_levels(to, x, n, before, errors, ahead);
    if (left != RILL_LEFT_NAN) return left;
    if (clear_nans(x, before, n, errors)) return RILL_LEFT_ERRORS;
    while (n--) *(double *)place_of(to, n) = before[n];
    return RILL_LEFT_NAN;
}

static rill_status add_block(rill_levels_at sums, const double *x, size_t n, rill_ahead *ahead) {
    static const size_t offsets[] = {offsetof(rill_compact, high), offsetof(rill_compact, low)};
    _Alignas(RILL_CACHE_LINE) double errors[RILL_LENGTH(offsets)][AT_ONCE];
    if (n < FEW) return add_singly(sums, x, n);
    for (size_t level = 0; level < RILL_LENGTH(offsets); level++) {
        const rill_levels_at to = {sums.first + offsets[level], sums.stride, sums.ids};
        const rill_left left = add_to_level(to, x, n, errors[level], ahead);
        if (left == RILL_LEFT_NOTHING) return RILL_OK;
        if (left == RILL_LEFT_NAN) return add_singly(sums, x, n);
        x = errors[level];
    }
    return add_to_spills(sums, x, n);
}

static rill_levels_at sums_from(const rill_scatterer *s, size_t part, size_t i) {
    return (rill_levels_at){(char *)s->first + part * sizeof(rill_compact), s->stride,
                            s->stride ? s->ids + i : NULL};
}

static rill_status add(const rill_adder *self, size_t part, const double *terms, size_t n) {
    const rill_scatterer *const s = (const rill_scatterer *)self;
    rill_status status = RILL_OK;
    for (size_t at = 0; at < n && !status; at += AT_ONCE) {
        rill_ahead share = rill_ahead_share(s->ahead, rill_divide_up(n - at, AT_ONCE));
        status = add_block(sums_from(s, part, at), terms + at, rill_least(n - at, AT_ONCE), &share);
    }
    return status;
}

static rill_spill **spill(const rill_adder *self, size_t i) {
    rill_compact *const sum = place_of(sums_from((const rill_scatterer *)self, 0, 0), i);
    return &sum->spill;
}

rill_scatterer rill_scatterer_for(rill_compact *first, size_t stride, const uint32_t *ids,
                                  rill_ahead *ahead) {
    return (rill_scatterer){{add, spill}, first, stride, ids, ahead};
}
