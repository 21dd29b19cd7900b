/* Positive numbers with 128 significant bits. Only integers are used, so results are the same on
 * every machine. */
#ifndef RILL_TOOL_BIG_FLOAT_H
#define RILL_TOOL_BIG_FLOAT_H

#include <stdint.h>

__extension__ typedef unsigned __int128 cli_u128;

/* bits * 2^exponent, where the highest bit is set. */
typedef struct cli_big_float {
    cli_u128 bits;
    int64_t exponent;
} cli_big_float;

/* n * 2^exponent, for n > 0. */
cli_big_float cli_big_float_of(uint64_t n, int64_t exponent);

/* Rounded down. */
cli_big_float cli_big_float_times(cli_big_float a, cli_big_float b);

enum { CLI_MOST_DECADES = 340 };

/* 10^n, rounded up, for n within CLI_MOST_DECADES of 0. For one thread at a time. */
cli_big_float cli_power_of_ten(int n);

#endif
