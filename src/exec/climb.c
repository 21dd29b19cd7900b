#include "exec/climb.h"

#include "base/arith.h"
#include "base/spare.h"

#include <stdatomic.h>

/* Set in a roll's count, which then changes no more. */
#define CLOSED UINT32_C(0x80000000)

struct rill_roll {
    _Alignas(2 * RILL_CACHE_LINE) _Atomic uint32_t count;
};

bool rill_climb(rill_ledge *ledges, uint32_t place, uint32_t places, const rill_climber *climber) {
    for (uint32_t half = 1; half < places; half *= 2) {
        /* Two halves meet at the first place of the right one. */
        const uint32_t right = (place & ~(half - 1)) | half;
        if (right >= places) continue;
        void *const other = atomic_exchange(&ledges[right], climber->own);
        if (!other) return false;
        /* Relaxed: a ledge is used again only after a barrier. */
        atomic_store_explicit(&ledges[right], NULL, memory_order_relaxed);
        climber->meet(climber->context, climber->own, other, place & half);
    }
    return true;
}

bool rill_roster_open(rill_roster *r, uint32_t tasks, uint32_t domains) {
    struct rill_roll *const rolls =
        rill_spare_zeroed(domains * sizeof *rolls + ((size_t)tasks + domains) * sizeof(rill_ledge));
    if (rolls) *r = (rill_roster){rolls, (rill_ledge *)(void *)(rolls + domains), tasks, domains};
    return rolls != NULL;
}

void rill_roster_close(const rill_roster *r) {
    rill_spare_give(r->rolls);
}

bool rill_roster_enrol(const rill_roster *r, uint32_t domain, rill_ticket *out) {
    _Atomic uint32_t *const count = &r->rolls[domain].count;
    uint32_t place = *count;
    while (!(place & CLOSED) && !atomic_compare_exchange_weak(count, &place, place + 1)) {
    }
    *out = (rill_ticket){domain, place};
    return !(place & CLOSED);
}

static uint32_t final_count(struct rill_roll *roll) {
    const uint32_t count = roll->count;
    return (count & CLOSED ? count : atomic_fetch_or(&roll->count, CLOSED)) & ~CLOSED;
}

void rill_roster_climb(const rill_roster *r, rill_ticket ticket, const rill_climber *climber) {
    uint32_t tasks_before = 0;
    uint32_t domains_before = 0;
    uint32_t domains = 0; /* that have tasks */
    for (uint32_t domain = 0; domain < r->domains; domain++) {
        const uint32_t count = final_count(&r->rolls[domain]);
        domains += count > 0;
        if (domain >= ticket.domain) continue;
        tasks_before += count;
        domains_before = domains;
    }
    const uint32_t neighbours = final_count(&r->rolls[ticket.domain]);
    if (rill_climb(r->ledges + tasks_before, ticket.place, neighbours, climber))
        (void)rill_climb(r->ledges + r->tasks, domains_before, domains, climber);
}
