/* The dot product of two arrays, with no stream of the caller's. */
#include "base/error.h"
#include "pipeline/collector.h"
#include "sources/of_array.h"
#include "sources/zip.h"

#include <rill/moments.h>
#include <rill/numeric.h>
#include <rill/source.h>

static rill_status check(const char *name, const void *x, const void *y, size_t n, rill_type type) {
    rill_status status = rill_array_check(x, n, type);
    if (!status) status = rill_array_check(y, n, type);
    return status ? rill_fail_within(status, "%s", name) : RILL_OK;
}

rill_status rill_dot_f64(const double *x, const double *y, size_t n, double *out) {
    static const char name[] = "dot_f64";
    const rill_status status = check(name, x, y, n, RILL_TYPE(double));
    if (status) return status;
    rill_stream s = rill_stream_from(rill_zip_arrays(x, y, n, NULL));
    return rill_collect(rill_parallel(&s), rill_collector_named(rill_summing_products(), name), out,
                        sizeof *out);
}

typedef struct floats {
    const float *x;
    const float *y;
} floats;

/* A double holds any product of two floats. */
RILL_INDEXED_WITH(product, double, i, floats, f) {
    return (double)f->x[i] * (double)f->y[i];
}

rill_status rill_dot_f32(const float *x, const float *y, size_t n, double *out) {
    static const char name[] = "dot_f32";
    const rill_status status = check(name, x, y, n, RILL_TYPE(float));
    if (status) return status;
    const floats both = {x, y};
    rill_stream s = rill_tabulate(n, product, &both);
    rill_follow(&s, x, sizeof *x);
    if (y != x) rill_follow(&s, y, sizeof *y);
    return rill_collect(rill_parallel(&s), rill_collector_named(rill_summing(), name), out,
                        sizeof *out);
}
