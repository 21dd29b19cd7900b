#include "collectors/bins.h"

#include "base/fpenv.h"
#include "base/memory.h"

#include <math.h>
#include <string.h>

rill_bins rill_uniform_bins(size_t count, double low, double high) {
    return (rill_bins){.count = count, .low = low, .high = high};
}

rill_bins rill_explicit_bins(size_t count, const double *edges) {
    /* With null edges, the NaNs have the bins refused. */
    return (rill_bins){.count = count, .low = NAN, .high = NAN, .edges = edges};
}

/* Each step rounds as numpy.linspace does. */
static rill_status space_evenly(rill_edges *e, double low, double high) {
    if (isnan(low) || isnan(high))
        return rill_fail(RILL_ERR_ARGUMENT, "the edges are null, or the range has a NaN");
    if (low > high || !isfinite(high - low))
        return rill_fail(RILL_ERR_ARGUMENT, "the range from %g to %g %s", low, high,
                         low > high ? "is backwards" : "has no finite width");
    if (low == high) {
        low -= 0.5;
        high += 0.5;
    }
    const double step = (high - low) / (double)e->bins;
    for (size_t i = 0; i < e->bins; i++) e->edges[i] = (double)i * step + low;
    e->edges[e->bins] = high;
    for (size_t i = 0; i < e->bins; i++)
        if (e->edges[i] >= e->edges[i + 1])
            return rill_fail(RILL_ERR_ARGUMENT,
                             "the range from %.17g to %.17g is too narrow for %zu bins", low, high,
                             e->bins);
    return RILL_OK;
}

static rill_status copy_edges(rill_edges *e, const double *edges) {
    memcpy(e->edges, edges, (e->bins + 1) * sizeof *edges);
    for (size_t i = 0; i <= e->bins; i++) {
        if (isnan(edges[i])) return rill_fail(RILL_ERR_ARGUMENT, "edge %zu is NaN", i);
        if (i && edges[i] < edges[i - 1])
            return rill_fail(RILL_ERR_ARGUMENT, "edge %zu, %g, is below the one before it", i,
                             edges[i]);
    }
    return RILL_OK;
}

static void set_floors(rill_edges *e) {
    const double last = e->edges[e->bins];
    e->floors[0] = -INFINITY;
    memcpy(e->floors + 1, e->edges, e->bins * sizeof *e->edges);
    e->floors[e->bins + 1] = last == INFINITY ? NAN : nextafter(last, INFINITY);
    e->floors[e->bins + 2] = e->floors[e->bins + 3] = NAN;
}

/* A value's place never falls as the value rises, rounding included. So a value whose place is
 * further from a half than any edge's is from its own half lies on the side that its place does. */
static void fit_ruler(rill_edges *e) {
    const double low = e->edges[0];
    const double scale = (double)e->bins / (e->edges[e->bins] - low);
    double worst = 0;
    for (size_t i = 0; i <= e->bins; i++) {
        const double error = fabs((e->edges[i] - low) * scale + 0.5 - ((double)i + 0.5));
        if (!(error < 0.25)) return;
        worst = error > worst ? error : worst;
    }
    e->even = true;
    e->ruler = (rill_ruler){low, scale, (double)e->bins + 1, 0.5 - worst - 0x1p-40};
}

rill_status rill_edges_make(rill_edges *e, rill_bins bins) {
    if (bins.count == 0) return rill_fail(RILL_ERR_ARGUMENT, "there are no bins");
    if (bins.count > RILL_MAX_BINS)
        return rill_fail(RILL_ERR_LIMIT, "%zu bins are more than the limit of %zu", bins.count,
                         RILL_MAX_BINS);
    e->bins = bins.count;
    e->edges = rill_malloc(2 * (e->bins + 1) + RILL_OUTER_SLOTS, sizeof *e->edges);
    if (!e->edges) return RILL_ERR_NO_MEMORY;
    e->floors = e->edges + e->bins + 1;
    rill_fpenv saved;
    rill_fpenv_enter(&saved);
    const rill_status status =
        bins.edges ? copy_edges(e, bins.edges) : space_evenly(e, bins.low, bins.high);
    if (!status) {
        set_floors(e);
        fit_ruler(e);
    }
    rill_fpenv_leave(&saved);
    return status;
}

void rill_edges_free(rill_edges *e) {
    free(e->edges);
}

/* All the searches take each step together, so that their loads overlap. */
static void search(const rill_edges *e, const double *x, size_t n, uint64_t *slots) {
    const double *const floors = e->floors;
    memset(slots, 0, n * sizeof *slots);
    for (size_t span = e->bins + 2; span > 1; span -= span / 2) {
        const size_t half = span / 2;
        for (size_t i = 0; i < n; i++)
            slots[i] += half & -(uint64_t)(x[i] >= floors[slots[i] + half]);
    }
    for (size_t i = 0; i < n; i++)
        if (isnan(x[i])) slots[i] = e->bins + 2;
}

void rill_edges_locate(const rill_edges *e, const double *x, size_t n,
                       uint64_t slots[RILL_SLOTS_AT_ONCE], uint64_t *counts, rill_ahead *ahead) {
    if (!e->even) {
        search(e, x, n, slots);
        for (size_t i = 0; counts && i < n; i++) counts[slots[i]]++;
        return;
    }
    if (rill_kernels()->guess_slots(&e->ruler, x, n, slots, counts, ahead)) return;
    for (size_t i = 0; i < n; i++) {
        const uint64_t guess = slots[i];
        const uint64_t slot = guess + (x[i] >= e->floors[guess + 1]) - (x[i] < e->floors[guess]);
        slots[i] = slot;
        if (!counts) continue;
        counts[guess]--;
        counts[slot]++;
    }
}
