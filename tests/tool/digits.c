#include "tool/digits.h"
#include "tests/support/harness.h"
#include "tool/edges.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The nearest decimal of this length may fail where the next one up reads back. */
static bool reads_back(char *text, double x, int decimals) {
    (void)snprintf(text, CLI_REAL_SIZE, "%.*e", decimals, x);
    if (strtod(text, NULL) == x) return true;
    char *const last = strchr(text, 'e') - 1;
    if (*last == '9') return false;
    ++*last;
    return strtod(text, NULL) == x;
}

static void write_by_trial(double x, char *text) {
    int decimals = 0;
    while (!reads_back(text, x, decimals)) decimals++;
    const int exponent = (int)strtol(strchr(text, 'e') + 1, NULL, 10);
    if (exponent >= -4 && exponent < 16)
        (void)snprintf(text, CLI_REAL_SIZE, "%.*f", decimals > exponent ? decimals - exponent : 1,
                       x);
}

static bool agrees(double x) {
    char got[CLI_REAL_SIZE];
    char want[CLI_REAL_SIZE];
    if (!isfinite(x)) return true;
    cli_write_real(x, got);
    write_by_trial(x, want);
    return !strcmp(got, want) || CHECK_THAT(false, "%a: %s, not %s", x, got, want);
}

static bool neighbours_agree(double x) {
    return agrees(x) && agrees(nextafter(x, 0)) && agrees(-nextafter(x, INFINITY));
}

static double decimal(uint64_t digits, int exponent) {
    char text[48];
    (void)snprintf(text, sizeof text, "%jue%d", (uintmax_t)digits, exponent);
    return strtod(text, NULL);
}

TEST(hard_doubles_get_the_digits_that_trial_finds) {
    bool ok = agrees(0.0) && agrees(-0.0) && agrees(DBL_MAX);
    for (int k = -1074; ok && k < 1024; k++) ok = neighbours_agree(ldexp(1, k));
    for (int k = -323; ok && k < 309; k++) ok = neighbours_agree(decimal(1, k));
    for (int n = 1; ok && n < 1000; n++)
        ok = agrees(n * DBL_TRUE_MIN) && agrees(0x1p53 + 2 * n) && agrees(0x1p50 + n * 0.25);
    CHECK(ok);
}

TEST(random_doubles_get_the_digits_that_trial_finds) {
    const char *const asked = getenv("RILL_DIGIT_ROUNDS");
    uint64_t seed = 1;
    bool ok = true;
    for (long i = asked ? strtol(asked, NULL, 10) : 5000; ok && i > 0; i--) {
        const uint64_t bits = random_bits(&seed);
        double any;
        memcpy(&any, &bits, sizeof any);
        const uint64_t digits = bits >> random_below(&seed, 64);
        ok = agrees(any) && agrees((float)random_unit(&seed) * 300) &&
             agrees(decimal(digits, (int)random_below(&seed, 60) - 35));
    }
    CHECK(ok);
}

TEST(geometric_edges_are_round_where_they_can_be) {
    static double edges[2098];
    cli_geometric_edges(1e-300, 1e300, 600, edges);
    for (int i = 0; i <= 600; i++) CHECK_BITS(edges[i], decimal(1, i - 300));
    cli_geometric_edges(0.003, 30, 4, edges);
    for (int i = 0; i <= 4; i++) CHECK_BITS(edges[i], decimal(3, i - 3));
    cli_geometric_edges(DBL_TRUE_MIN, 0x1p1023, 2097, edges);
    for (int i = 0; i <= 2097; i++) CHECK_BITS(edges[i], ldexp(1, i - 1074));
    cli_geometric_edges(1, 4, 4, edges);
    CHECK(edges[1] == sqrt(2) && edges[2] == 2 && edges[3] == sqrt(8));
}
