/* The "embarrassingly parallel" kernel of the NAS Parallel Benchmarks: Gaussian pairs by the polar
 * method. The problem and its reference sums are from D. Bailey and others, "The NAS Parallel
 * Benchmarks", NASA report RNR-94-007 (1994).
 *
 * Each random number depends on the last, so the loop is written by hand. rill hands it ranges, and
 * combines them over a fixed tree, so the sums have the same bits on any number of threads. */
#include <inttypes.h>
#include <math.h>
#include <rill.h>
#include <stdio.h>
#include <string.h>

enum { RINGS = 10, SEED = 271828183, MULTIPLIER = 1220703125 /* 5^13 */ };

typedef struct tally {
    double x, y;
    uint64_t rings[RINGS];
} tally;

/* The generator's state after n steps. It works modulo 2^46, which divides 2^64. */
static uint64_t state_after(uint64_t n) {
    uint64_t state = SEED;
    for (uint64_t power = MULTIPLIER; n; n /= 2, power *= power)
        if (n % 2) state *= power;
    return state;
}

static double next_coordinate(uint64_t *state) {
    *state = *state * MULTIPLIER % ((uint64_t)1 << 46);
    return (double)*state * 0x1p-45 - 1;
}

RILL_LOOP(draw, tally, sums, begin, end) {
    uint64_t state = state_after(2 * begin);
    for (size_t i = begin; i < end; i++) {
        const double x = next_coordinate(&state), y = next_coordinate(&state);
        const double t = x * x + y * y;
        if (t > 1) continue;
        const double scale = sqrt(-2 * log(t) / t);
        sums->x += x * scale;
        sums->y += y * scale;
        sums->rings[(int)(fmax(fabs(x), fabs(y)) * scale)]++;
    }
}

RILL_COMBINER(merge, tally, left, right) {
    left->x += right->x;
    left->y += right->y;
    for (int i = 0; i < RINGS; i++) left->rings[i] += right->rings[i];
}

static bool verify(char name, int64_t pairs, tally want) {
    tally got;
    rill_stream s = rill_range(0, pairs);
    if (rill_collect_range(rill_parallel(&s), draw, merge, NULL, &got, sizeof got) != RILL_OK) {
        (void)fprintf(stderr, "%s\n", rill_last_error());
        return false;
    }
    const bool ok = fabs(got.x / want.x - 1) < 1e-8 && fabs(got.y / want.y - 1) < 1e-8 &&
                    memcmp(got.rings, want.rings, sizeof got.rings) == 0;
    printf("class %c: sums %.15e and %.15e, %" PRIu64 " pairs in the first ring: %s\n", name, got.x,
           got.y, got.rings[0], ok ? "verified" : "WRONG");
    return ok;
}

int main(void) {
    const tally s = {
        -3.247834652034740e3, -6.958407078382297e3, {6140517, 5865300, 1100361, 68546, 1648, 17}};
    const tally w = {-2.863319731645753e3,
                     -6.320053679109499e3,
                     {12281576, 11729692, 2202726, 137368, 3371, 36}};
    return !(verify('S', 1 << 24, s) && verify('W', 1 << 25, w));
}
