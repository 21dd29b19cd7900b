/* A study's measurements. docs/scaling.md describes them as the columns of its CSV file. */
#ifndef RILL_STUDY_ROWS_H
#define RILL_STUDY_ROWS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The latest format. Only rows of several ranks have it, since a reader of format 1 would take them
 * for repetitions. */
enum { SCALE_FORMAT = 2 };

/* Times RILL_MAX_THREADS, it fits 32 bits. */
enum { SCALE_MOST_RANKS = 1000000 };

/* The texts that tell one series from another. */
enum {
    SCALE_STUDY,
    SCALE_HOST,
    SCALE_WORKLOAD,
    SCALE_VARIANT,
    SCALE_MODE,
    SCALE_BINDING,
    SCALE_PLACEMENT,
    SCALE_NAMES
};

typedef struct scale_row {
    const char *names[SCALE_NAMES]; /* borrowed */
    uint64_t size;                  /* under weak scaling, for each thread */
    uint64_t elements;              /* these two are 0 for a command */
    uint64_t bytes;
    uint64_t bits;
    double seconds;
    double home_share; /* or NaN */
    size_t position;   /* among the rows, as they were added */
    uint32_t ranks;
    uint32_t threads; /* of each rank */
    uint32_t repetition;
    bool oversubscribed;
} scale_row;

typedef struct scale_rows {
    scale_row *items; /* for free() */
    size_t count;
    size_t capacity;
} scale_rows;

/* False, with a message, if there is no memory. */
bool scale_rows_add(scale_rows *rows, const scale_row *row);

bool scale_row_is(const scale_row *row, int name, const char *text);

static inline uint32_t scale_all_threads(const scale_row *row) {
    return row->ranks * row->threads;
}

/* Orders by the threads of all ranks, and then by ranks. */
int scale_compare_counts(const scale_row *a, const scale_row *b);

/* Says so, and returns false. */
bool scale_no_memory(void);

#endif
