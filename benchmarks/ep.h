/* The arithmetic of NAS EP, which every variant shares. See examples/nas_ep.c. */
#ifndef RILL_BENCHMARKS_EP_H
#define RILL_BENCHMARKS_EP_H

#include "benchmarks/bench.h"

#include <math.h>

enum { EP_PAIRS = 1 << 25, EP_RINGS = 10, EP_SEED = 271828183, EP_MULTIPLIER = 1220703125 };

typedef struct ep_tally {
    double x, y;
    uint64_t rings[EP_RINGS];
} ep_tally;

static inline double ep_coordinate(uint64_t *state) {
    *state = *state * EP_MULTIPLIER % ((uint64_t)1 << 46);
    return (double)*state * 0x1p-45 - 1;
}

static inline void ep_draw(ep_tally *sums, size_t begin, size_t end) {
    uint64_t state = EP_SEED;
    for (uint64_t n = 2 * begin, power = EP_MULTIPLIER; n; n /= 2, power *= power)
        if (n % 2) state *= power;
    for (size_t i = begin; i < end; i++) {
        const double x = ep_coordinate(&state), y = ep_coordinate(&state);
        const double t = x * x + y * y;
        if (t > 1) continue;
        const double scale = sqrt(-2 * log(t) / t);
        sums->x += x * scale;
        sums->y += y * scale;
        sums->rings[(int)((fabs(x) > fabs(y) ? fabs(x) : fabs(y)) * scale)]++;
    }
}

static inline void ep_merge(ep_tally *left, const ep_tally *right) {
    left->x += right->x;
    left->y += right->y;
    for (int i = 0; i < EP_RINGS; i++) left->rings[i] += right->rings[i];
}

/* One number that depends on every part of a tally. */
static inline double ep_digest(const ep_tally *sums) {
    double digest = sums->x + 2 * sums->y;
    for (int i = 0; i < EP_RINGS; i++) digest += (double)sums->rings[i] * (i + 1);
    return digest;
}

bench_fn ep_plain, ep_tuned;

#endif
