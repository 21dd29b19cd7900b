/* The method is Giulietti's Schubfach. The numbers that round to x form an interval, which is
 * scaled by a power of ten until it holds at least one integer and at most one multiple of ten. */
#include "tool/digits.h"

#include "tool/big_float.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* The integer part of n * 2^binary * ten. Its lowest bit is set if there is a fraction, so it
 * compares with even numbers as the exact product does. */
static uint64_t scaled(uint64_t n, int binary, cli_big_float ten) {
    const cli_u128 factor = n << (binary + ten.exponent + 128);
    const cli_u128 product = factor * (ten.bits >> 64) + (factor * (uint64_t)ten.bits >> 64);
    return (uint64_t)(product >> 64) | ((uint64_t)product > 1);
}

/* All in quarters. */
static uint64_t best_between(uint64_t low, uint64_t x, uint64_t high) {
    const uint64_t ten_below = x / 40 * 10;
    if (low <= 4 * ten_below) return ten_below;
    if (4 * (ten_below + 10) <= high) return ten_below + 10;
    const uint64_t below = x / 4;
    if (4 * below < low) return below + 1;
    if (4 * (below + 1) > high) return below;
    return below + (x % 4 == 3 || (x % 4 == 2 && below % 2));
}

cli_decimal cli_shortest(double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    const uint64_t implied = (uint64_t)1 << 52;
    const int biased = (int)(bits >> 52);
    const uint64_t n = bits % implied + (biased ? implied : 0);
    const int binary = (biased ? biased : 1) - 1075;
    /* Doubles lie twice as close below a power of two. An odd one does not own its ends. */
    const bool uneven = n == implied && biased > 1;
    /* The logarithm of the interval's width, from log10(2) and log10(4/3) times 2^22. */
    const int decade = (int)floor((binary * 1262611 - (uneven ? 524031 : 0)) * 0x1p-22);
    const cli_big_float ten = cli_power_of_ten(-decade);
    cli_decimal out = {best_between(scaled(4 * n - 2 + uneven, binary, ten) + n % 2,
                                    scaled(4 * n, binary, ten),
                                    scaled(4 * n + 2, binary, ten) - n % 2),
                       decade};
    for (; out.digits % 10 == 0; out.exponent++) out.digits /= 10;
    return out;
}

void cli_write_real(double x, char text[CLI_REAL_SIZE]) {
    const cli_decimal decimal = x == 0 ? (cli_decimal){0} : cli_shortest(fabs(x));
    char digits[20] = {0}; /* from the lowest */
    int count = 0;
    for (uint64_t rest = decimal.digits; rest || !count; rest /= 10)
        digits[count++] = (char)(rest % 10);
    const int leading = decimal.exponent + count - 1;
    const bool plain = leading >= -4 && leading < 16;
    /* The powers of ten, as they are shown, of the lowest digit and of the first and last places.
     */
    const int lowest = plain ? decimal.exponent : 1 - count;
    const int first = plain && leading > 0 ? leading : 0;
    const int last = plain && lowest >= 0 ? -1 : lowest;
    if (signbit(x)) *text++ = '-';
    for (int place = first; place >= last; place--) {
        if (place == -1) *text++ = '.';
        *text++ =
            (char)('0' + (place >= lowest && place < lowest + count ? digits[place - lowest] : 0));
    }
    *text = '\0';
    if (!plain) (void)snprintf(text, sizeof "e-324", "e%+03d", leading % 1000);
}
