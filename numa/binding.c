#include "numa/binding.h"

#include <omp.h>
#include <sched.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <unistd.h>

/* 8,192 CPUs, the most that Linux can be built for. */
enum { SETS = 8192 / CPU_SETSIZE };

void rill_keeping_binding(void (*fn)(void *context), void *context) {
    cpu_set_t before[SETS];
    cpu_set_t after[SETS];
    const bool saved =
        syscall(SYS_gettid) != getpid() && sched_getaffinity(0, sizeof before, before) == 0;
    fn(context);
    if (saved && sched_getaffinity(0, sizeof after, after) == 0 &&
        !CPU_EQUAL_S(sizeof before, before, after))
        (void)sched_setaffinity(0, sizeof before, before);
}

static void query(void *threads) {
    *(int *)threads = omp_get_max_threads();
}

void rill_meet_openmp(void) {
    static _Thread_local int threads;
    if (!threads) rill_keeping_binding(query, &threads);
}
