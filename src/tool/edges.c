#include "tool/edges.h"

#include "tool/big_float.h"
#include "tool/digits.h"

#include <math.h>
#include <stdbool.h>

/* A short decimal stands for itself, and not for the double nearest to it. */
static cli_big_float widen(double x) {
    const cli_decimal decimal = cli_shortest(x);
    if (isnormal(x) && decimal.digits < 1000000000000000)
        return cli_big_float_times(cli_big_float_of(decimal.digits, 0),
                                   cli_power_of_ten(decimal.exponent));
    int exponent;
    const uint64_t whole = (uint64_t)ldexp(frexp(x, &exponent), 53);
    return cli_big_float_of(whole, exponent - 53);
}

/* The lowest bits hold only the products' errors. Without them, a tie such as 1e23 is one again. */
static double narrow(cli_big_float x) {
    return ldexp((double)(((x.bits >> 39) + 1) >> 1), (int)x.exponent + 40);
}

static bool overshoots(cli_big_float low, cli_big_float ratio, size_t steps, cli_big_float high) {
    for (; steps; steps /= 2, ratio = cli_big_float_times(ratio, ratio))
        if (steps % 2) low = cli_big_float_times(low, ratio);
    return low.exponent != high.exponent ? low.exponent > high.exponent : low.bits > high.bits;
}

static cli_big_float find_ratio(cli_big_float low, cli_big_float high, size_t steps) {
    cli_big_float ratio = cli_big_float_of(1, (high.exponent - low.exponent) / (int64_t)steps);
    if (overshoots(low, ratio, steps, high)) ratio.exponent--;
    for (cli_u128 bit = ratio.bits >> 1; bit; bit >>= 1)
        if (!overshoots(low, (cli_big_float){ratio.bits | bit, ratio.exponent}, steps, high))
            ratio.bits |= bit;
    return ratio;
}

void cli_geometric_edges(double low, double high, size_t bins, double *out) {
    cli_big_float edge = widen(low);
    const cli_big_float ratio = find_ratio(edge, widen(high), bins);
    out[0] = low;
    for (size_t i = 1; i < bins; i++) out[i] = narrow(edge = cli_big_float_times(edge, ratio));
    out[bins] = high;
}
