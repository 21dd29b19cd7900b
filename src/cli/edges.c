#include "cli/edges.h"

#include "cli/digits.h"
#include "cli/wide.h"

#include <math.h>
#include <stdbool.h>

/* A short decimal stands for itself, and not for the double nearest to it. */
static cli_wide widen(double x) {
    const cli_decimal decimal = cli_shortest(x);
    if (isnormal(x) && decimal.digits < 1000000000000000)
        return cli_wide_times(cli_wide_of(decimal.digits, 0), cli_power_of_ten(decimal.exponent));
    int exponent;
    const uint64_t whole = (uint64_t)ldexp(frexp(x, &exponent), 53);
    return cli_wide_of(whole, exponent - 53);
}

/* The lowest bits hold only the products' errors. Without them, a tie such as 1e23 is one again. */
static double narrow(cli_wide x) {
    return ldexp((double)(((x.bits >> 39) + 1) >> 1), (int)x.exponent + 40);
}

static bool overshoots(cli_wide low, cli_wide ratio, size_t steps, cli_wide high) {
    for (; steps; steps /= 2, ratio = cli_wide_times(ratio, ratio))
        if (steps % 2) low = cli_wide_times(low, ratio);
    return low.exponent != high.exponent ? low.exponent > high.exponent : low.bits > high.bits;
}

static cli_wide find_ratio(cli_wide low, cli_wide high, size_t steps) {
    cli_wide ratio = cli_wide_of(1, (high.exponent - low.exponent) / (int64_t)steps);
    if (overshoots(low, ratio, steps, high)) ratio.exponent--;
    for (cli_u128 bit = ratio.bits >> 1; bit; bit >>= 1)
        if (!overshoots(low, (cli_wide){ratio.bits | bit, ratio.exponent}, steps, high))
            ratio.bits |= bit;
    return ratio;
}

void cli_geometric_edges(double low, double high, size_t bins, double *out) {
    cli_wide edge = widen(low);
    const cli_wide ratio = find_ratio(edge, widen(high), bins);
    out[0] = low;
    for (size_t i = 1; i < bins; i++) out[i] = narrow(edge = cli_wide_times(edge, ratio));
    out[bins] = high;
}
