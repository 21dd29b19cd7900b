/* Positive numbers with 128 significant bits. Only integers are used, so results are the same on
 * every machine. */
#ifndef RILL_CLI_WIDE_H
#define RILL_CLI_WIDE_H

#include <stdint.h>

__extension__ typedef unsigned __int128 cli_u128;

/* bits * 2^exponent, where the highest bit is set. */
typedef struct cli_wide {
    cli_u128 bits;
    int64_t exponent;
} cli_wide;

/* n * 2^exponent, for n > 0. */
cli_wide cli_wide_of(uint64_t n, int64_t exponent);

/* Rounded down. */
cli_wide cli_wide_times(cli_wide a, cli_wide b);

enum { CLI_MOST_DECADES = 340 };

/* 10^n, rounded up, for n within CLI_MOST_DECADES of 0. For one thread at a time. */
cli_wide cli_power_of_ten(int n);

#endif
