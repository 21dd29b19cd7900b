#include "exec/meeting.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/spare.h"

#include <omp.h>

/* Nanoseconds. All have done their work by now, so a wait is only as long as a few merges. */
enum { LONGEST_SPIN = 20000 };

rill_status rill_meeting_open(rill_meeting *m) {
    *m = (rill_meeting){.thread = (uint32_t)omp_get_thread_num(),
                        .threads = (uint32_t)omp_get_num_threads()};
    /* OpenMP gives a team no name, so this is the one way for its threads to find each other. */
    void *ledges;
#pragma omp single copyprivate(ledges)
    {
        ledges = rill_spare_zeroed(m->threads * sizeof *m->ledges);
        m->host = true;
    }
    m->ledges = ledges;
    return ledges ? RILL_OK : rill_fail_no_memory();
}

static void await(sem_t *released) {
    for (const uint64_t until = rill_now() + LONGEST_SPIN; rill_now() < until;)
        if (sem_trywait(released) == 0) return;
    while (sem_wait(released) != 0) {
    }
}

static void meet(void *context, void *later, void *earlier, bool before) {
    const rill_agenda *const agenda = *(const rill_agenda **)context;
    rill_attendee *const own = later;
    rill_attendee *const other = earlier;
    rill_attendee *const left = (before ? other : own)->first;
    agenda->merge(left, (before ? own : other)->first);
    own->first = left;
    other->next = own->waiting;
    own->waiting = other;
}

void rill_meeting_hold(const rill_meeting *m, rill_attendee *own, const rill_agenda *agenda) {
    own->first = own;
    own->waiting = NULL;
    (void)sem_init(&own->released, 0, 0);
    if (rill_climb(m->ledges, m->thread, m->threads, &(rill_climber){own, meet, (void *)&agenda}))
        agenda->conclude(own->first, own);
    else
        await(&own->released);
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
    if (m->host) rill_spare_give((void *)m->ledges);
}

void rill_meeting_recess(void) {
#pragma omp barrier
}
