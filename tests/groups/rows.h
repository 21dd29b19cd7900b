/* Rows with too many keys for a table of each worker's own, and what a plain loop makes of them. */
#ifndef RILL_TESTS_GROUPS_ROWS_H
#define RILL_TESTS_GROUPS_ROWS_H

#include "tests/support/scenario.h"

enum { MOST_ROWS = 400000 };

typedef struct sale {
    int64_t key;
    double value; /* a whole number, so that a loop adds it exactly */
} sale;

typedef enum spread {
    EVEN,   /* every key is as likely */
    SKEWED, /* half way, three keys start to take most rows */
    BURSTS  /* stretches of different keys alternate with stretches of a few */
} spread;

typedef struct ledger {
    size_t n;
    sale rows[MOST_ROWS];
    /* The groups, in order of first appearance. */
    size_t count;
    int64_t keys[MOST_ROWS];
    uint64_t sizes[MOST_ROWS];
    double sums[MOST_ROWS];
    double odd_sums[MOST_ROWS]; /* of the odd values */
    uint64_t odd_sizes[MOST_ROWS];
} ledger;

extern ledger sales;

/* Keys are below `keys` times `spacing`. */
void draw_sales(size_t n, size_t keys, uint64_t spacing, spread how);

rill_status collect_sales(int threads, rill_collector *c, void *out, size_t size);

#endif
