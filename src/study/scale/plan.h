/* What a study is to measure: its options, and defaults that suit the job. */
#ifndef RILL_STUDY_SCALE_PLAN_H
#define RILL_STUDY_SCALE_PLAN_H

#include "tool/options.h"

#include <rill.h>

enum { SCALE_MOST_CHOICES = 8 };

typedef struct scale_choices {
    const char *words[SCALE_MOST_CHOICES];
    size_t count;
} scale_choices;

typedef struct scale_counts {
    uint32_t values[RILL_MAX_THREADS]; /* rising */
    uint32_t count;
} scale_counts;

static inline uint32_t scale_last(const scale_counts *counts) {
    return counts->values[counts->count - 1];
}

typedef struct scale_plan {
    char *const *command;  /* null for the built-in workloads */
    const char *workloads; /* a list, or null for all */
    const char *output;    /* or null */
    const char *time_from; /* or null */
    scale_choices modes, bindings, placements;
    uint64_t strong_size, weak_size;
    scale_counts ranks, threads;
    uint32_t repetitions;
    uint32_t cpus; /* of all nodes if over_ranks */
    bool over_ranks;
    bool as_worker;
} scale_plan;

extern const cli_option scale_options[];

/* Returns CLI_SUCCESS, or the exit status. Also gives this process all of the job's CPUs. */
int scale_make_plan(const cli_options *options, scale_plan *out);

#endif
