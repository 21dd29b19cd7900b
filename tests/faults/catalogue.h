/* Pipelines of a source, two stages and a terminal, built from the callbacks of callbacks.h. */
#ifndef RILL_TESTS_CATALOGUE_H
#define RILL_TESTS_CATALOGUE_H

#include "tests/faults/callbacks.h"

/* Each list begins with the entries that can take any number of elements in bounded memory. */
enum { SOURCES = 15, LAZY_SOURCES = 9, SPLITTING_SOURCE = 3, PULLED_ZIP = 8 };
enum { STAGES = 24, LAZY_STAGES = 17, DROP_WHILE_STAGE = 5, CONCURRENT_STAGE = 10 };
enum { TERMINALS = 41, LAZY_TERMINALS = 21 };

typedef struct pipeline {
    int source, stages[2], terminal; /* stage 0 does nothing */
    int threads;
    uint64_t grain;
    int64_t size;
} pipeline;

/* Takes each source, stage and terminal in turn as the seed counts up, and draws the rest. */
pipeline draw_pipeline(uint64_t seed, int threads, int64_t size, bool lazy);

/* Runs it, and frees its result, of which *digest gets a number. */
rill_status run_pipeline(const pipeline *p, witness *w, int64_t *digest);

/* For a failed check's message. The text lasts until the next call. */
const char *describe(const pipeline *p);

#endif
