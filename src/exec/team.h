/* The fork tree: the only code in the library that opens OpenMP regions and tasks. */
#ifndef RILL_EXEC_TEAM_H
#define RILL_EXEC_TEAM_H

#include <stdbool.h>
#include <stdint.h>

/* The most tasks that a fork from this thread could run at once, given at most `wanted` (0 leaves
 * that to OpenMP). It is 1 inside one of rill's own tasks, whose team is busy already, and where a
 * fork() may have left threads behind. */
uint32_t rill_team_limit(uint32_t wanted);

/* These bracket work on this thread that may call kernels, and the second takes what the first
 * gave. `parallel` says that the work calls OpenMP in any case. */
uint32_t rill_kernels_begin(bool parallel);
void rill_kernels_end(uint32_t outer);

/* Whether the thread is inside such work, and not in a region that has been opened since. */
bool rill_in_kernel(void);

/* Runs in the default floating-point environment. Returns true to cancel the unstarted tasks. */
typedef bool rill_task_fn(void *context, uint32_t task, uint32_t tasks);

typedef enum rill_fork_kind {
    /* A tree of tasks. Those after the first may run on any thread, also one after another or not
     * at all, so task 0 must be able to do all the work alone. */
    RILL_FORK_TREE,
    /* The tasks are threads of a new region, evenly spaced and in their order. So all of them run,
     * and none can be cancelled. */
    RILL_FORK_DIRECT,
    RILL_FORK_KINDS
} rill_fork_kind;

/* False inside the caller's own region, whose threads only tasks can reach. */
bool rill_may_fork_directly(void);

/* A region always has all of `team`, since libgomp would end the threads that a smaller one leaves
 * out, and start new ones for the caller's next loop. */
typedef struct rill_fork_shape {
    rill_fork_kind kind;
    uint32_t team;
    uint32_t tasks; /* no more than the team */
} rill_fork_shape;

/* Runs the tasks, or one for each thread that OpenMP grants if those are fewer, and returns how
 * many that was once all have ended. Task 0 runs on the calling thread. */
uint32_t rill_fork(rill_fork_shape shape, rill_task_fn *body, void *context);

#endif
