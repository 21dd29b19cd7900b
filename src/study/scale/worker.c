#include "study/scale/worker.h"

#include "study/child.h"
#include "study/list.h"
#include "study/scale/workloads.h"
#include "tool/command.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define LEAST_SECONDS 0.002 /* shorter runs are repeated, and their mean is taken */
#define TOLERANCE 1e-7      /* for the rounding of a hand-written sum */

static uint64_t mix(uint64_t z) {
    z = (z ^ z >> 32) * 0x9e3779b97f4a7c15U;
    z = (z ^ z >> 29) * 0xbf58476d1ce4e5b9U;
    return z ^ z >> 32;
}

/* "serial" is what a program gets that fills its arrays on one thread: all in that one's domain. */
static double *make_array(size_t n, const char *placement, uint64_t seed) {
    const rill_placement where = strcmp(placement, "serial") == 0    ? RILL_PLACE_LOCAL
                                 : strcmp(placement, "blocked") == 0 ? RILL_PLACE_BLOCKED
                                                                     : RILL_PLACE_INTERLEAVED;
    double *const array = rill_alloc(n, sizeof *array, where);
    if (!array) return NULL;
#pragma omp parallel for schedule(static)
    for (size_t i = 0; i < n; i++)
        array[i] = (double)(int64_t)(mix(seed << 56 | i) >> 11) * 0x1p-53;
    return array;
}

/* A single number's own bits, or a hash of many. */
static uint64_t bits_of(const scale_result *result) {
    uint64_t hash = 0;
    for (size_t i = 0; i < result->count; i++) {
        uint64_t bits;
        memcpy(&bits, &result->values[i], sizeof bits);
        hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15U + bits;
    }
    return hash;
}

static rill_status run_once(scale_work_fn *work, const scale_data *data, scale_result *result) {
    rill_array_free(&result->owned);
    *result = (scale_result){.values = result->few, .count = 1};
    return work(data, result);
}

/* The first run is not timed: it starts the threads and touches the working memory. */
static rill_status measure(uint32_t index, bool by_hand, const scale_data *data,
                           scale_result *result) {
    const scale_workload *const w = &scale_workloads[index];
    scale_work_fn *const work = by_hand ? w->loop : w->stream;
    rill_status status = run_once(work, data, result);
    const double start = scale_now();
    double seconds = 0;
    uint32_t runs = 0;
    for (; status == RILL_OK && seconds < LEAST_SECONDS; runs++) {
        status = run_once(work, data, result);
        seconds = scale_now() - start;
    }
    if (status != RILL_OK) return status;
    rill_run_statistics last = {.home_share = NAN};
    if (!by_hand) (void)rill_last_run(&last);
    const scale_report report = {.elements = data->n,
                                 .bytes = data->n * w->arrays * sizeof(double),
                                 .bits = bits_of(result),
                                 .seconds = seconds / runs,
                                 .home_share = last.home_share,
                                 .workload = index,
                                 .by_hand = by_hand};
    if (write(SCALE_REPORT_FD, &report, sizeof report) == sizeof report) return RILL_OK;
    return rill_fail(RILL_ERR_IO, "cannot report to the study");
}

static bool agree(const scale_result *a, const scale_result *b) {
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = fabs(a->values[i] - b->values[i]) <= TOLERANCE * a->values[i];
    return same;
}

static rill_status compare(uint32_t index, const scale_data *data) {
    const bool has_stream = scale_workloads[index].stream;
    scale_result stream = {0}, loop = {0};
    rill_status status = has_stream ? measure(index, false, data, &stream) : RILL_OK;
    if (status == RILL_OK) status = measure(index, true, data, &loop);
    if (status == RILL_OK && has_stream && !agree(&stream, &loop))
        status = rill_fail(RILL_ERR_CALLBACK, "rill and the hand-written loop disagree");
    rill_array_free(&stream.owned);
    return status;
}

/* The sort has an array of its own, as the start of a blocked one is all in one domain. */
static rill_status compare_sorts(uint32_t index, size_t n, const char *placement) {
    double *const x = make_array(n, placement, 3);
    const scale_data data = {x, x, n, {make_array(n, placement, 0), make_array(n, placement, 0)}};
    const rill_status status =
        x && data.spare[0] && data.spare[1] ? compare(index, &data) : RILL_ERR_NO_MEMORY;
    (void)rill_free(x);
    (void)rill_free(data.spare[0]);
    (void)rill_free(data.spare[1]);
    return status;
}

int scale_work(const char *workloads, const char *placement, uint64_t n) {
    double *const x = make_array(n, placement, 1), *const y = make_array(n, placement, 2);
    const scale_data data = {.x = x, .y = y, .n = n};
    rill_status status = x && y ? RILL_OK : RILL_ERR_NO_MEMORY;
    const char *doing = "making the arrays";
    for (uint32_t i = 0; status == RILL_OK && i < SCALE_WORKLOADS; i++) {
        doing = scale_workloads[i].name;
        if (i && workloads && !scale_list_has(workloads, doing)) continue;
        status = scale_workloads[i].sorts
                     ? compare_sorts(i, (n + SCALE_SORT_SHARE - 1) / SCALE_SORT_SHARE, placement)
                     : compare(i, &data);
    }
    if (status != RILL_OK) (void)fprintf(stderr, "rill: %s: %s\n", doing, rill_last_error());
    (void)rill_free(x);
    (void)rill_free(y);
    return status == RILL_OK ? CLI_SUCCESS : CLI_FAILURE;
}
