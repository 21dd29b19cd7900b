/* Doubles in decimal. For one thread at a time. */
#ifndef RILL_TOOL_DIGITS_H
#define RILL_TOOL_DIGITS_H

#include <stdint.h>

/* digits * 10^exponent */
typedef struct cli_decimal {
    uint64_t digits;
    int exponent;
} cli_decimal;

/* Of those with the fewest digits that read back as x, the nearest. x is finite and above 0. */
cli_decimal cli_shortest(double x);

enum { CLI_REAL_SIZE = 32 };

/* A finite number, as Python's repr writes it. */
void cli_write_real(double x, char text[CLI_REAL_SIZE]);

#endif
