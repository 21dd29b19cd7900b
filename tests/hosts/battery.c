#include "tests/hosts/battery.h"

#include "base/arith.h"
#include "tests/io/fixture.h"

#include <fenv.h>
#include <stdio.h>
#include <string.h>

enum { SIDE = 48, COUNT = SIDE * SIDE, GRAIN = 300 };

static double wide[COUNT];
static double tiny[COUNT];       /* all subnormal */
static float tiny_floats[COUNT]; /* likewise */
static char path[128];

typedef struct digest {
    uint64_t hash;
} digest;

static void mix(digest *d, const void *data, size_t bytes) {
    for (size_t i = 0; i < bytes; i++)
        d->hash = (d->hash ^ ((const uint8_t *)data)[i]) * 0x100000001b3U;
}

static rill_stream *spread(rill_stream *s, int threads) {
    return rill_grain(on_threads(s, threads), GRAIN);
}

/* For results that own nothing. */
static rill_status collect(rill_stream *s, rill_collector *c, size_t size, digest *d) {
    double result[64] = {0};
    const rill_status status = rill_collect(s, c, result, size);
    mix(d, result, size);
    return status;
}

static rill_status list(rill_stream *s, digest *d) {
    rill_array array = {0};
    const rill_status status = rill_to_array(s, &array);
    mix(d, array.data, array.count * array.type.size);
    rill_array_free(&array);
    return status;
}

static void mix_summary(digest *d, const rill_summary *summary) {
    mix(d, summary, offsetof(rill_summary, kind));
}

static rill_status summary(rill_stream *s, digest *d) {
    rill_summary result = {0};
    const rill_status status = rill_summarize(s, &result);
    mix_summary(d, &result);
    return status;
}

static rill_status saved_summary(rill_stream *s, digest *d) {
    rill_partial *partial = NULL;
    rill_array bytes = {0};
    rill_summary result = {0};
    rill_status status = rill_collect_partial(s, rill_summarizing(), &partial);
    if (status) return status;
    status = rill_partial_encode(partial, &bytes);
    if (!status) status = rill_partial_replace(partial, bytes.data, bytes.count);
    rill_array_free(&bytes);
    if (status)
        rill_partial_free(partial);
    else
        status = rill_partial_finish(partial, &result, sizeof result);
    mix_summary(d, &result);
    return status;
}

static rill_status mean(rill_stream *s, digest *d) {
    return collect(s, rill_averaging(), sizeof(double), d);
}

static rill_status quantiles(rill_stream *s, digest *d) {
    const double at[] = {0x1p-1030, 0.3, 0.5, 1};
    double result[RILL_LENGTH(at)] = {0};
    const rill_status status = rill_quantiles(s, at, RILL_LENGTH(at), result);
    mix(d, result, sizeof result);
    return status;
}

static rill_status bin(rill_stream *s, rill_bins bins, digest *d) {
    rill_histogram h;
    const rill_status status = rill_to_histogram(s, bins, &h);
    if (status) return status;
    mix(d, h.edges, (h.bins + 1) * sizeof *h.edges);
    mix(d, h.counts, h.bins * sizeof *h.counts);
    rill_histogram_free(&h);
    return RILL_OK;
}

static rill_status uniform_bins(rill_stream *s, digest *d) {
    return bin(s, rill_uniform_bins(10, -0x1p-1024, 0x1p-1024), d);
}

static rill_status explicit_bins(rill_stream *s, digest *d) {
    return bin(s, rill_explicit_bins(3, (const double[]){-1, 0x1p-1030, 0x1p-1024, 0x1p-130}), d);
}

static rill_status top(rill_stream *s, digest *d) {
    rill_ranking best = {0};
    const rill_status status = rill_top_k(s, 100, &best);
    mix(d, best.positions, best.count * sizeof *best.positions);
    rill_ranking_free(&best);
    return status;
}

static rill_status groups(rill_stream *s, digest *d) {
    rill_groups g = {0};
    const rill_status status =
        rill_collect(s, rill_grouping_by(NULL, NULL, rill_summing()), &g, sizeof g);
    if (status) return status;
    mix(d, g.values, g.count * sizeof(double));
    const double *const last =
        rill_groups_find(&g, (const char *)g.keys + (g.count - 1) * g.key_type.size);
    if (last) mix(d, last, sizeof *last);
    rill_groups_free(&g);
    return RILL_OK;
}

static rill_status sorted(rill_stream *s, digest *d) {
    return list(rill_sorted(s), d);
}

static rill_status distinct(rill_stream *s, digest *d) {
    return list(rill_distinct(s), d);
}

static rill_status prefix_sums(rill_stream *s, digest *d) {
    return list(rill_prefix_sum(s), d);
}

static rill_status kept(rill_stream *s, digest *d) {
    return list(rill_drop_fill(rill_keep_range(s, 0x1p-1026, 0x1p-128), 0), d);
}

static rill_status pairs(rill_stream *s, digest *d) {
    rill_stream other = rill_of_f64(wide, COUNT);
    rill_stream both = rill_zip(rill_as_f64(s), &other);
    rill_pair_summary result = {0};
    const rill_status status = rill_summarize_pairs(&both, &result);
    mix(d, &result.covariance, sizeof result.covariance);
    mix(d, &result.correlation, sizeof result.correlation);
    return status;
}

static rill_status total(rill_stream *s, digest *d) {
    rill_array array = {0};
    rill_total t = {0};
    const rill_status status = rill_to_array(rill_as_f64(s), &array);
    const double *const x = array.data;
    for (size_t i = 0; i < array.count; i++) rill_total_add(&t, x[i]);
    for (size_t i = 0; i < array.count; i += 100) rill_total_add_product(&t, x[i], 3);
    mix(d, &(double){rill_total_round(&t)}, sizeof(double));
    rill_array_free(&array);
    return status;
}

#define OPERATION(name) \
    { #name, name }
static const struct {
    const char *name;
    rill_status (*run)(rill_stream *s, digest *d);
} operations[] = {OPERATION(summary),   OPERATION(saved_summary), OPERATION(mean),
                  OPERATION(quantiles), OPERATION(uniform_bins),  OPERATION(explicit_bins),
                  OPERATION(top),       OPERATION(groups),        OPERATION(sorted),
                  OPERATION(distinct),  OPERATION(prefix_sums),   OPERATION(kept),
                  OPERATION(pairs),     OPERATION(total)};

enum { WIDE, TINY, TINY_FLOATS, TRANSPOSED_FILE, INPUTS };
static digest wanted[RILL_LENGTH(operations)][INPUTS];

static rill_status run(size_t operation, int input, int threads, digest *d) {
    rill_stream s = input == TRANSPOSED_FILE ? rill_of_npy(path)
                    : input == TINY_FLOATS   ? rill_of_f32(tiny_floats, COUNT)
                                             : rill_of_f64(input == WIDE ? wide : tiny, COUNT);
    return operations[operation].run(spread(&s, threads), d);
}

static void make_data(void) {
    uint64_t seed = 8;
    for (size_t i = 0; i < COUNT; i++) {
        const uint64_t bits = random_bits(&seed);
        memcpy(&wide[i], &(uint64_t){bits & 0xbfffffffffffffffU}, sizeof *wide);
        memcpy(&tiny[i], &(uint64_t){bits & 0x800ff00000000000U}, sizeof *tiny);
        memcpy(&tiny_floats[i], &(uint32_t){(uint32_t)bits & 0x807f0000U}, sizeof *tiny_floats);
    }
    (void)snprintf(path, sizeof path, "%s",
                   write_npy("battery.npy", "'<f8'", true, "(48, 48)", tiny, sizeof tiny));
}

void battery_prepare(void) {
    if (*path) return;
    fenv_t callers;
    CHECK(fegetenv(&callers) == 0 && fesetenv(FE_DFL_ENV) == 0);
    make_data();
    for (size_t i = 0; i < RILL_LENGTH(operations); i++)
        for (int input = 0; input < INPUTS; input++) CHECK_OK(run(i, input, 0, &wanted[i][input]));
    CHECK(fesetenv(&callers) == 0);
}

const char *battery_fault(int threads) {
    for (size_t i = 0; i < RILL_LENGTH(operations); i++)
        for (int input = 0; input < INPUTS; input++) {
            digest got = {0};
            if (run(i, input, threads, &got) || got.hash != wanted[i][input].hash)
                return operations[i].name;
        }
    return NULL;
}
