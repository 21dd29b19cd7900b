#include "exec/team.h"

#include "base/arith.h"
#include "base/error.h"
#include "base/fpenv.h"
#include "exec/lineage.h"
#include "exec/stacks.h"
#include "numa/binding.h"

#include <rill/stream.h>

#include <omp.h>
#include <sys/syscall.h>
#include <unistd.h>

/* ThreadSanitizer cannot see how libomp hands a task its arguments. */
#define SPAWNS_TASKS __attribute__((noinline, no_sanitize("thread")))

typedef struct tree {
    rill_task_fn *body;
    void *context;
    uint32_t team;
    uint32_t tasks;
    bool started; /* task 0 has */
} tree;

static _Thread_local bool in_task;
static _Thread_local uint32_t kernel_depth; /* 0, or 1 more than the OpenMP level of its kernels */

uint32_t rill_team_limit(uint32_t wanted) {
    if (rill_threads_lost() || in_task) return 1;
    rill_meet_openmp();
    const uint32_t asked = wanted ? wanted : RILL_MAX_THREADS;
    if (omp_in_parallel()) return (uint32_t)rill_least(asked, (uint32_t)omp_get_num_threads());
    const uint64_t most = rill_least(asked, (uint32_t)omp_get_thread_limit());
    return (uint32_t)(wanted ? most : rill_least(most, (uint32_t)omp_get_max_threads()));
}

uint32_t rill_kernels_begin(bool parallel) {
    const uint32_t outer = kernel_depth;
#ifdef KMP_VERSION_MAJOR
    /* Any query starts libomp, or crashes on a thread that it has seen end. */
    if (parallel) rill_meet_openmp();
    kernel_depth = parallel ? (uint32_t)omp_get_level() + 1 : UINT32_MAX;
#else
    (void)parallel;
    kernel_depth = (uint32_t)omp_get_level() + 1;
#endif
    return outer;
}

void rill_kernels_end(uint32_t outer) {
    kernel_depth = outer;
}

bool rill_in_kernel(void) {
    return kernel_depth > (uint32_t)omp_get_level();
}

static bool run_subtree(tree *t, uint32_t first, uint32_t end);

SPAWNS_TASKS static void spawn(tree *t, uint32_t first, uint32_t end, bool deferred) {
#pragma omp task default(none) firstprivate(t, first, end) if (deferred)
    if (run_subtree(t, first, end)) {
#pragma omp cancel taskgroup
    }
}

/* Spawns the right halves and runs the leftmost task here. Nothing waits but the task group: a
 * taskwait would idle its thread, since it runs only its own children. */
static bool run_subtree(tree *t, uint32_t first, uint32_t end) {
    while (end - first > 1) {
        const uint32_t middle = first + (end - first) / 2;
        spawn(t, middle, end, true);
        end = middle;
    }
    if (first == 0) t->started = true;
    rill_fpenv saved;
    rill_fpenv_enter(&saved);
    rill_error_retire();
    const uint32_t outer = rill_kernels_begin(true);
    in_task = true;
    const bool cancel = t->body(t->context, first, t->tasks);
    in_task = false;
    rill_kernels_end(outer);
    rill_fpenv_leave(&saved);
    return cancel;
}

/* A task claims work until none is left, so one a thread is enough. More would each pass through
 * libgomp's one locked queue only to find nothing. */
static void run_tree(tree *t) {
    t->tasks = (uint32_t)rill_least(t->tasks, (uint32_t)omp_get_num_threads());
#pragma omp taskgroup
    spawn(t, 0, t->tasks, false);
    /* If the caller has cancelled its own region or task group, OpenMP drops every task. */
    if (!t->started) (void)run_subtree(t, 0, 1);
}

static void run_region(void *context) {
    tree *const t = context;
#pragma omp parallel default(none) firstprivate(t) num_threads((int)t->team)
    if (omp_get_thread_num() == 0) run_tree(t);
}

/* libomp's workers keep the memory of tasks that they have run, and crash when they hand it back to
 * a thread that has ended. So there a thread that may end before the process spawns no task. */
static bool may_spawn(void) {
#ifdef KMP_VERSION_MAJOR
    return syscall(SYS_gettid) == getpid();
#else
    return true;
#endif
}

static void run_region_without_tasks(void *context) {
    tree *const t = context;
    rill_task_fn *const body = t->body;
    void *const work = t->context;
    const uint32_t most = t->tasks;
#pragma omp parallel default(none) firstprivate(t, body, work, most) num_threads((int)t->team)
    {
        const uint32_t me = (uint32_t)omp_get_thread_num();
        const uint32_t threads = (uint32_t)omp_get_num_threads();
        tree own = {body, work, threads, most < threads ? most : threads, false};
        const uint32_t task = (me * own.tasks + threads - 1) / threads;
        if (task * threads / own.tasks == me) (void)run_subtree(&own, task, task + 1);
        if (me == 0) t->tasks = own.tasks;
    }
}

bool rill_may_fork_directly(void) {
    return !omp_in_parallel();
}

uint32_t rill_fork(rill_fork_shape shape, rill_task_fn *body, void *context) {
    static _Thread_local bool has_forked;
    static _Thread_local bool spawns;
    const bool inside = omp_in_parallel();
    const uint32_t team = inside ? shape.team : rill_team_that_fits(shape.team);
    tree t = {body, context, team, (uint32_t)rill_least(shape.tasks, team), false};
    if (inside) {
        run_tree(&t);
    } else if (t.tasks == 1) {
        /* Even a region of one thread allocates, and the runtime does not survive a refusal. */
        (void)run_subtree(&t, 0, 1);
    } else {
        const bool first = !has_forked;
        if (first) spawns = may_spawn();
        has_forked = true;
        void (*const region)(void *context) =
            spawns && shape.kind == RILL_FORK_TREE ? run_region : run_region_without_tasks;
        if (first)
            rill_keeping_binding(region, &t);
        else
            region(&t);
    }
    return t.tasks;
}
