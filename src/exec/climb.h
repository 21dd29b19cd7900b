/* How the workers of a fork or a team come together: in pairs, over a binary tree. The earlier of
 * two siblings leaves what it has brought, and the later merges that and climbs on. Nobody waits.
 */
#ifndef RILL_EXEC_CLIMB_H
#define RILL_EXEC_CLIMB_H

#include <stdbool.h>
#include <stdint.h>

/* Where two siblings meet. Zeroed, it is free, and it is free again once they have met. */
typedef void *_Atomic rill_ledge;

typedef struct rill_climber {
    void *own; /* not null; it comes to stand for all that it has met */
    /* `other` stands for the places just before its own if `before`, or else just after. */
    void (*meet)(void *context, void *own, void *other, bool before);
    void *context;
} rill_climber;

/* Climbs from one of `places`, which have a ledge each. True for the last of all to arrive. */
bool rill_climb(rill_ledge *ledges, uint32_t place, uint32_t places, const rill_climber *climber);

/* A tree for tasks, which start on any thread or not at all. Each enrols in the domain where it
 * finds itself. Those of a domain meet first, and then the domains do. */
typedef struct rill_roster {
    struct rill_roll *rolls; /* by domain */
    rill_ledge *ledges;      /* one for each task, then for each domain */
    uint32_t tasks;
    uint32_t domains;
} rill_roster;

typedef struct rill_ticket {
    uint32_t domain;
    uint32_t place;
} rill_ticket;

/* False, with the message set, if there is no memory. */
bool rill_roster_open(rill_roster *r, uint32_t tasks, uint32_t domains);
void rill_roster_close(const rill_roster *r);

/* False once any task has begun to climb, which it does only when no work is left. */
bool rill_roster_enrol(const rill_roster *r, uint32_t domain, rill_ticket *out);
void rill_roster_climb(const rill_roster *r, rill_ticket ticket, const rill_climber *climber);

#endif
