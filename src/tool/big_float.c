#include "tool/big_float.h"

cli_big_float cli_big_float_of(uint64_t n, int64_t exponent) {
    const int shift = 64 + __builtin_clzll(n);
    return (cli_big_float){(cli_u128)n << shift, exponent - shift};
}

cli_big_float cli_big_float_times(cli_big_float a, cli_big_float b) {
    const cli_u128 a_high = a.bits >> 64;
    const cli_u128 b_high = b.bits >> 64;
    const cli_u128 bits =
        a_high * b_high + (a_high * (uint64_t)b.bits >> 64) + (b_high * (uint64_t)a.bits >> 64);
    const int shift = bits >> 127 ? 0 : bits >> 126 ? 1 : 2;
    return (cli_big_float){bits << shift, a.exponent + b.exponent + 128 - shift};
}

/* 5^340 takes 13 words, and two more give any power its 128 bits. */
enum { WORDS = 16 };

/* Works out 5^n in fixed point. */
static cli_big_float find_power_of_ten(int n) {
    uint64_t words[WORDS] = {0};
    const int point = n < 0 ? WORDS - 1 : 2;
    words[point] = 1;
    for (int step = 0; step < n; step++) {
        cli_u128 carry = 0;
        for (int i = 0; i < WORDS; i++, carry >>= 64)
            words[i] = (uint64_t)(carry += (cli_u128)words[i] * 5);
    }
    for (int step = 0; step > n; step--) {
        cli_u128 rest = 0;
        for (int i = WORDS - 1; i >= 0; i--, rest %= 5)
            words[i] = (uint64_t)((rest = rest << 64 | words[i]) / 5);
    }
    int top = WORDS - 1;
    while (top > 2 && !words[top]) top--;
    cli_big_float out = cli_big_float_of(words[top], 64 * (top - point) + n);
    out.bits |=
        ((cli_u128)words[top - 1] << 64 | words[top - 2]) >> (64 - __builtin_clzll(words[top]));
    out.bits += n < 0 || n > 55; /* no other power of 5 fits */
    return out;
}

cli_big_float cli_power_of_ten(int n) {
    static cli_big_float known[2 * CLI_MOST_DECADES + 1];
    cli_big_float *const power = &known[n + CLI_MOST_DECADES];
    if (!power->bits) *power = find_power_of_ten(n);
    return *power;
}
