#include "exec/meeting.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/spare.h"

#include <omp.h>
#include <stdatomic.h>

/* Nanoseconds. All have done their work by now, so a wait is only as long as a few merges. */
enum { LONGEST_SPIN = 20000 };

rill_status rill_meeting_open(rill_meeting *m) {
    *m = (rill_meeting){.thread = (uint32_t)omp_get_thread_num(),
                        .threads = (uint32_t)omp_get_num_threads()};
    /* OpenMP gives a team no name, so this is the one way for its threads to find each other. */
    void *pairs;
#pragma omp single copyprivate(pairs)
    {
        pairs = rill_spare_zeroed(m->threads * sizeof *m->pairs);
        m->host = true;
    }
    m->pairs = pairs;
    return pairs ? RILL_OK : rill_fail_no_memory();
}

static void await(sem_t *released) {
    for (const uint64_t until = rill_now() + LONGEST_SPIN; rill_now() < until;)
        if (sem_trywait(released) == 0) return;
    while (sem_wait(released) != 0) {
    }
}

/* True for the last thread of all. Any other returns once it has been told the outcome. */
static bool climb(const rill_meeting *m, rill_attendee *own, const rill_agenda *agenda) {
    for (uint32_t half = 1; half < m->threads; half *= 2) {
        const uint32_t right = (m->thread & ~(half - 1)) | half;
        if (right >= m->threads) continue;
        rill_attendee *const other = atomic_exchange(&m->pairs[right], own);
        if (!other) {
            await(&own->released);
            return false;
        }
        /* Relaxed: the next round comes after a barrier. */
        atomic_store_explicit(&m->pairs[right], NULL, memory_order_relaxed);
        rill_attendee *const left = (m->thread & half ? other : own)->first;
        agenda->merge(left, (m->thread & half ? own : other)->first);
        own->first = left;
        other->next = own->waiting;
        own->waiting = other;
    }
    return true;
}

void rill_meeting_hold(const rill_meeting *m, rill_attendee *own, const rill_agenda *agenda) {
    own->first = own;
    own->waiting = NULL;
    (void)sem_init(&own->released, 0, 0);
    if (climb(m, own, agenda)) agenda->conclude(own->first, own);
    agenda->act(own);
    while (own->waiting) {
        rill_attendee *const other = own->waiting;
        own->waiting = other->next;
        agenda->tell(own, other);
        (void)sem_post(&other->released);
    }
    (void)sem_destroy(&own->released);
}

void rill_meeting_close(const rill_meeting *m) {
    if (m->host) rill_spare_give((void *)m->pairs);
}

void rill_meeting_recess(void) {
#pragma omp barrier
}
