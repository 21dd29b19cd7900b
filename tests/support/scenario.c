#include "tests/support/scenario.h"

#include "base/arith.h"
#include "base/memory.h"

#include <omp.h>
#include <time.h>

void fail_each_allocation(rill_status (*scenario)(int threads)) {
    for (int threads = 0; threads <= 3; threads += 3) {
        int refusals = 0;
        for (int64_t n = 0;; n++) {
            (void)rill_fail_allocation_after(n);
            const rill_status status = scenario(threads);
            if (rill_fail_allocation_after(-1) >= 0) {
                CHECK_OK(status);
                break;
            }
            refusals += status != RILL_OK;
            if (status && !CHECK_FAILS(status, RILL_ERR_NO_MEMORY, "")) break;
        }
        CHECK(refusals > 0);
    }
}

void sleep_microseconds(long microseconds) {
    const struct timespec t = {microseconds / 1000000, microseconds % 1000000 * 1000};
    (void)nanosleep(&t, NULL);
}

void visit(visits *v) {
    v->by_thread[(size_t)omp_get_thread_num() % RILL_LENGTH(v->by_thread)]++;
}

int visiting_threads(visits *v) {
    int threads = 0;
    for (size_t i = 0; i < RILL_LENGTH(v->by_thread); i++) threads += v->by_thread[i] > 0;
    return threads;
}

int total_visits(visits *v) {
    int total = 0;
    for (size_t i = 0; i < RILL_LENGTH(v->by_thread); i++) total += v->by_thread[i];
    return total;
}

void await_visitors(visits *v, int threads) {
    const double deadline = omp_get_wtime() + 10;
    while (visiting_threads(v) < threads && omp_get_wtime() < deadline) sleep_microseconds(50);
}
