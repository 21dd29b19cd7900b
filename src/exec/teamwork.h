/* A terminal under rill_team: every thread of a region calls it, and all get one outcome. */
#ifndef RILL_EXEC_TEAMWORK_H
#define RILL_EXEC_TEAMWORK_H

#include "exec/evaluate.h"

typedef struct rill_result_place {
    void *at; /* null if it is not wanted */
    size_t size;
} rill_result_place;

/* Where a terminal's result goes on this thread. A place that the threads share is written once. */
typedef struct rill_outputs {
    rill_result_place results[2];
    bool after_failure; /* they are handed round even if the run fails */
    /* Optional. Adds or writes the first result to `sum`. */
    void (*add)(void *sum, const void *result);
    void *sum;
} rill_outputs;

/* The last step of a run that has ended with `status`. */
static inline void rill_outputs_add(const rill_outputs *outputs, rill_status status) {
    if (outputs->add && (!status || outputs->after_failure))
        outputs->add(outputs->sum, outputs->results[0].at);
}

/* What a thread's terminal is to do: run into a bound collector, or else call `ending`. */
typedef struct rill_errand {
    const rill_collector *collector;
    void *result;
    rill_goal goal;
    rill_ending_fn *ending;
    void *context;
    uint64_t digest; /* of any arguments on which the threads must agree */
    rill_outputs outputs;
} rill_errand;

/* Meets the team and does the errand. If this thread has failed already, `own` says so, with the
 * thread's message, and neither the pipeline nor the errand is read. */
rill_status rill_teamwork(rill_status own, rill_pipeline *pipeline, const rill_errand *errand);

/* The failure of a team's terminal whose result owns memory. */
rill_status rill_refuse_owner(const char *name);

#endif
