#include "kernels/compact.h"

#include "base/memory.h"

#include <math.h>

static bool make_spill(rill_spill **spill) {
    if (!*spill) *spill = rill_calloc(1, sizeof **spill);
    return *spill;
}

rill_wide *rill_spill_wide(rill_spill **spill) {
    if (!make_spill(spill)) return NULL;
    if (!(*spill)->wide) (*spill)->wide = rill_calloc(1, sizeof(rill_wide));
    return (*spill)->wide;
}

void rill_spill_free(rill_spill *spill) {
    if (!spill) return;
    free(spill->wide);
    free(spill);
}

/* Returns what the level could not take of a finite x, which is all of it if it would overflow. */
static inline double add_to_level(double *level, double x) {
    const double sum = *level + x;
    const double error = RILL_ADDITION_ERROR(*level, x, sum);
    if (isnan(error)) return x;
    *level = sum;
    return error;
}

rill_status rill_spill_add(rill_spill **spill, double x) {
    if (!make_spill(spill)) return RILL_ERR_NO_MEMORY;
    for (size_t i = 0; i < RILL_SPILL_LEVELS && x != 0; i++)
        x = add_to_level((*spill)->level + i, x);
    if (x == 0) return RILL_OK;
    rill_wide *const wide = rill_spill_wide(spill);
    if (!wide) return RILL_ERR_NO_MEMORY;
    rill_wide_add_double(wide, x);
    return RILL_OK;
}

rill_status rill_compact_add_slowly(rill_compact *s, double x) {
    if (!isfinite(s->high) || !isfinite(x)) {
        s->high += x;
        return RILL_OK;
    }
    x = add_to_level(&s->low, add_to_level(&s->high, x));
    if (x != 0 && !s->spill) {
        /* Errors pile up in `low`, and moving them up may make room enough. */
        s->low = add_to_level(&s->high, s->low);
        x = add_to_level(&s->low, x);
    }
    return x == 0 ? RILL_OK : rill_spill_add(&s->spill, x);
}

static rill_status merge_spill(rill_compact *s, const rill_spill *other) {
    rill_status status = RILL_OK;
    for (size_t i = 0; i < RILL_SPILL_LEVELS && !status; i++)
        if (other->level[i] != 0) status = rill_spill_add(&s->spill, other->level[i]);
    if (status || !other->wide) return status;
    rill_wide *const wide = rill_spill_wide(&s->spill);
    if (!wide) return RILL_ERR_NO_MEMORY;
    rill_wide_merge(wide, other->wide);
    return RILL_OK;
}

rill_status rill_compact_merge(rill_compact *s, const rill_compact *other) {
    rill_status status = rill_compact_add(s, other->high);
    if (status || !isfinite(s->high)) return status;
    status = rill_compact_add(s, other->low);
    return status || !other->spill ? status : merge_spill(s, other->spill);
}

static void widen_component(const rill_compact *s, rill_wide *w) {
    rill_wide_add_double(w, s->high);
    if (rill_take_apart(s->high).special) return;
    rill_wide_add_double(w, s->low);
    if (!s->spill) return;
    for (size_t i = 0; i < RILL_SPILL_LEVELS; i++) rill_wide_add_double(w, s->spill->level[i]);
    if (s->spill->wide) rill_wide_merge(w, s->spill->wide);
}

void rill_compact_widen(const rill_compact *s, size_t components, rill_wide *w) {
    for (size_t i = 0; i < components; i++) widen_component(s + i, w);
}
