/* Runs recipes in rill. */
#ifndef RILL_TESTS_RUNNER_H
#define RILL_TESTS_RUNNER_H

#include "tests/property/recipe.h"

#include <rill.h>

typedef struct run_mode {
    int threads;    /* 0 for sequential */
    uint64_t grain; /* 0 for rill's choice */
    size_t batch_cap;
    bool team; /* every thread of a region runs the recipe, under rill_team */
} run_mode;

rill_status run_recipe(const recipe *r, run_mode mode, outcome *out);

/* `outer` is the element of the enclosing flat map, or OUTERMOST. */
rill_stream stream_of_flow(const flow *f, int64_t outer);
rill_stream stream_of_source(const flow *f, int64_t outer);

/* How many sources have been opened and not yet closed. */
int open_sources(void);

#endif
