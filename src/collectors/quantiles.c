#include "collectors/quantiles.h"

#include "base/memory.h"
#include "collectors/numeric.h"
#include "kernels/key.h"
#include "kernels/sort/sort.h"

#include <math.h>

/* A quantile lies `weight` of the way from one ordinal to the next. */
typedef struct place {
    int64_t ordinal;
    double weight;
} place;

static place place_of(double fraction, uint64_t total) {
    const double last = (double)(total - 1);
    const double at = fraction * last;
    if (at >= last) return (place){(int64_t)(total - 1), 0};
    const int64_t ordinal = (int64_t)at;
    return (place){ordinal, fabs(at - (double)ordinal)};
}

rill_status rill_ordinals_of(rill_fractions fractions, uint64_t total, rill_ordinals *out) {
    *out = (rill_ordinals){.total = total};
    if (!total) {
        (void)rill_fail_empty();
        return RILL_ERR_EMPTY;
    }
    const size_t most = 2 * fractions.count;
    int64_t *const places = rill_calloc(most, 2 * sizeof *places);
    if (!places) return RILL_ERR_NO_MEMORY;
    for (size_t i = 0; i < fractions.count; i++) {
        const place p = place_of(fractions.at[i], total);
        places[2 * i] = p.ordinal;
        places[2 * i + 1] = p.ordinal + (p.weight > 0);
    }
    rill_sort_words(places, most);
    size_t count = 1;
    for (size_t i = 1; i < most; i++)
        if (places[i] != places[count - 1]) places[count++] = places[i];
    *out = (rill_ordinals){total, count, places, places + most};
    return RILL_OK;
}

void rill_ordinals_free(rill_ordinals *ordinals) {
    free(ordinals->places);
    *ordinals = (rill_ordinals){0};
}

static double value_of(int64_t key, rill_kind kind) {
    union {
        float f32;
        double f64;
    } number;
    if (rill_is_signed(kind)) return (double)key;
    if (rill_is_integer(kind))
        return (double)((uint64_t)key + ((uint64_t)1 << (8 * rill_number_size(kind) - 1)));
    rill_key_store(key, kind, &number);
    return kind == RILL_F32 ? number.f32 : number.f64;
}

static double value_at(const rill_ordinals *ordinals, rill_kind kind, int64_t ordinal) {
    size_t i = 0;
    for (size_t n = ordinals->count; n > 1; n -= n / 2)
        if (ordinals->places[i + n / 2] <= ordinal) i += n / 2;
    return value_of(ordinals->keys[i], kind);
}

/* Going from the nearer end rounds as NumPy does. That needs a finite distance. */
static double between(double a, double b, double weight) {
    const double distance = b - a;
    if (isfinite(distance))
        return weight < 0.5 ? a + distance * weight : b - distance * (1 - weight);
    const double mix = weight > 0 ? a * (1 - weight) + b * weight : a;
    return isnan(mix) ? NAN : mix;
}

void rill_interpolate(rill_fractions fractions, const rill_ordinals *ordinals, rill_kind kind,
                      double *out) {
    for (size_t i = 0; i < fractions.count; i++) {
        if (!ordinals) {
            out[i] = NAN;
            continue;
        }
        const place p = place_of(fractions.at[i], ordinals->total);
        out[i] = between(value_at(ordinals, kind, p.ordinal),
                         value_at(ordinals, kind, p.ordinal + (p.weight > 0)), p.weight);
    }
}
