/* A meeting of all the threads of the caller's parallel region. They pair off over a binary tree.
 * The later of two merges what both have brought and goes on, and the earlier waits for it. The
 * outcome returns the same way, so no step is serial or shared by the whole team. */
#ifndef RILL_EXEC_MEETING_H
#define RILL_EXEC_MEETING_H

#include "exec/climb.h"

#include <rill/status.h>

#include <semaphore.h>
#include <stdbool.h>
#include <stdint.h>

/* The first member of what a thread brings. */
typedef struct rill_attendee {
    struct rill_attendee *first;   /* of the threads that it stands for; holds what all brought */
    struct rill_attendee *waiting; /* the latest of those that wait for it */
    struct rill_attendee *next;    /* the one that waited before this */
    sem_t released;
} rill_attendee;

typedef struct rill_meeting {
    rill_ledge *ledges;
    uint32_t thread;
    uint32_t threads;
    bool host; /* this thread owns the ledges */
} rill_meeting;

typedef struct rill_agenda {
    /* `right` stands for the threads just after those of `left`. */
    void (*merge)(rill_attendee *left, rill_attendee *right);
    /* Runs once, on the thread of `last`. `all` is thread 0's, with everything merged into it. */
    void (*conclude)(rill_attendee *all, rill_attendee *last);
    /* Runs on the thread of `from`, which has the outcome, before that of `to` goes on. */
    void (*tell)(rill_attendee *from, rill_attendee *to);
    /* Runs on each thread once it has the outcome, before it tells another. */
    void (*act)(rill_attendee *own);
} rill_agenda;

/* Every thread of the region makes these calls in the same order. Opening is a barrier, and fails
 * on all threads or none. A meeting that has opened may be held several times. */
rill_status rill_meeting_open(rill_meeting *m);
void rill_meeting_hold(const rill_meeting *m, rill_attendee *own, const rill_agenda *agenda);
void rill_meeting_close(const rill_meeting *m);

/* A barrier, at which the threads run the tasks of any that has yet to come. */
void rill_meeting_recess(void);

#endif
