/* A filter that keeps all does this, since a peek would need the values in order, and a second
 * collector would cost the first its masks. */
#include "tool/infinities.h"

#include "tool/vectors.h"

#include <math.h>
#include <string.h>

static void note(cli_infinities *watch, double x) {
    const cli_interval *const within = watch->within;
    if (isinf(x) && (!within || (within->low <= x && x <= within->high)))
        atomic_store_explicit(&watch->seen, true, memory_order_relaxed);
}

CLI_INLINED rill_status scan(const void *context, const void *in, size_t n, uint8_t *mask,
                             bool floats) {
    cli_infinities *const watch = (cli_infinities *)context;
    const float *const f = in;
    const double *const d = in;
    memset(mask, 1, n);
    if (atomic_load_explicit(&watch->seen, memory_order_relaxed)) return RILL_OK;
    int32_t any = 0;
    double found = 0;
    if (floats) {
#pragma omp simd reduction(| : any)
        for (size_t i = 0; i < n; i++) any |= -(fabsf(f[i]) == INFINITY);
    } else {
#pragma omp simd reduction(+ : found)
        for (size_t i = 0; i < n; i++) found += fabs(d[i]) == INFINITY ? 1 : 0;
    }
    for (size_t i = 0; (any || found > 0) && i < n; i++) note(watch, floats ? f[i] : d[i]);
    return RILL_OK;
}

static rill_status scan_floats(const void *watch, const void *in, size_t n, uint8_t *mask) {
    return scan(watch, in, n, mask, true);
}

static rill_status scan_doubles(const void *watch, const void *in, size_t n, uint8_t *mask) {
    return scan(watch, in, n, mask, false);
}

CLI_WIDE_VECTORS static rill_status scan_floats_wide(const void *watch, const void *in, size_t n,
                                                     uint8_t *mask) {
    return scan(watch, in, n, mask, true);
}

CLI_WIDE_VECTORS static rill_status scan_doubles_wide(const void *watch, const void *in, size_t n,
                                                      uint8_t *mask) {
    return scan(watch, in, n, mask, false);
}

void cli_infinities_watch(cli_infinities *watch, rill_stream *s) {
    const rill_type type = rill_stream_type(s);
    const bool floats = type.kind == RILL_F32;
    const rill_predicate all = {sizeof all, "infinities", .input = type,
                                .batch = {floats ? scan_floats : scan_doubles,
                                          floats ? scan_floats_wide : scan_doubles_wide}};
    if (type.kind >= RILL_F32) rill_filter(s, &all, watch);
}
