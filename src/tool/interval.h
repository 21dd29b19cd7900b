/* The LO:HI of --where and --range. */
#ifndef RILL_TOOL_INTERVAL_H
#define RILL_TOOL_INTERVAL_H

#include <rill.h>

/* A side that is left out is infinite. */
typedef struct cli_interval {
    double low; /* the doubles nearest to what was written */
    double high;
    long double first; /* the least and greatest integers within it, exact to 64 bits */
    long double last;
} cli_interval;

/* Returns null, or what is wrong with the text, as words that follow the option's name. */
const char *cli_interval_parse(const char *text, cli_interval *out);

/* Keeps the stream's values that lie in the interval, both ends included. */
void cli_interval_keep(const cli_interval *interval, rill_stream *s);

#endif
