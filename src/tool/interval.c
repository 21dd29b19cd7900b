#include "tool/interval.h"

#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(LDBL_MANT_DIG >= 64, "a long double must hold every 64-bit integer");

static long double read_rounded(const char *text, int direction) {
    const int before = fegetround();
    (void)fesetround(direction);
    const long double x = strtold(text, NULL);
    (void)fesetround(before);
    return x;
}

/* Reads one side, if it is there, and returns what follows it. Rounding inwards twice is the same
 * as once, so no number of digits can let in an integer from outside. */
static const char *read_bound(const char *text, bool upper, double *real, long double *integer) {
    char *end;
    const double x = strtod(text, &end);
    if (end != text) {
        *real = x;
        *integer =
            upper ? floorl(read_rounded(text, FE_DOWNWARD)) : ceill(read_rounded(text, FE_UPWARD));
    }
    return end + strspn(end, " \t");
}

const char *cli_interval_parse(const char *text, cli_interval *out) {
    static const char form[] = "takes LO:HI, two numbers of which either may be left out";
    *out = (cli_interval){-INFINITY, INFINITY, -INFINITY, INFINITY};
    const char *colon = read_bound(text, false, &out->low, &out->first);
    if (*colon != ':' || *read_bound(colon + 1, true, &out->high, &out->last)) return form;
    if (isnan(out->low) || isnan(out->high)) return form;
    /* Bounds that lie between the same two integers leave `first` one above `last`. */
    if (out->low > out->high || out->first > out->last + 1)
        return "takes LO:HI with the lower bound first";
    return NULL;
}

void cli_interval_keep(const cli_interval *interval, rill_stream *s) {
    const rill_kind kind = rill_stream_type(s).kind;
    const long double first = fmaxl(interval->first, kind == RILL_U64 ? 0 : (long double)INT64_MIN);
    const long double last =
        fminl(interval->last, kind == RILL_U64 ? (long double)UINT64_MAX : (long double)INT64_MAX);
    if (kind == RILL_F32 || kind == RILL_F64)
        rill_keep_range(s, interval->low, interval->high);
    else if (first > last)
        rill_limit(s, 0);
    else if (kind == RILL_U64)
        rill_keep_range_u64(s, (uint64_t)first, (uint64_t)last);
    else
        rill_keep_range_i64(s, (int64_t)first, (int64_t)last);
}
