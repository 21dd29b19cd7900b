#include "exec/stacks.h"

#include "base/arith.h"
#include "numa/os.h"

#include <rill/numa.h>

#include <ctype.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* For guard pages, and for the runtime's own allocations, whose failure is fatal too. */
enum { SPARE_PER_THREAD = 1 << 20 };

static pthread_once_t once = PTHREAD_ONCE_INIT;
static uint64_t stack_bytes;

/* A number, then B, K, M or G, where K is the default. 0 if the variable says no such thing. */
static uint64_t size_in(const char *variable) {
    static const char units[] = "bkmg";
    const char *const text = getenv(variable); // NOLINT(concurrency-mt-unsafe): read once
    if (!text) return 0;
    char *end;
    const uint64_t number = strtoull(text, &end, 10);
    end += strspn(end, " \t");
    const char *const unit = strchr(units, *end ? tolower((unsigned char)*end) : 'k');
    return unit ? rill_mul_saturating(number, (uint64_t)1 << 10 * (unit - units)) : 0;
}

/* The runtimes differ in which variable wins, so this takes the greatest. */
static void read_stack_size(void) {
    stack_bytes = rill_most(size_in("OMP_STACKSIZE"),
                            rill_most(size_in("GOMP_STACKSIZE"), size_in("KMP_STACKSIZE")));
    pthread_attr_t defaults;
    if (stack_bytes || pthread_attr_init(&defaults) != 0) return;
    size_t bytes = 0;
    (void)pthread_attr_getstacksize(&defaults, &bytes);
    (void)pthread_attr_destroy(&defaults);
    stack_bytes = bytes;
}

static bool has_room(uint32_t added, uint32_t team) {
    (void)pthread_once(&once, read_stack_size);
    const uint64_t bytes = rill_add_saturating(rill_mul_saturating(added, stack_bytes),
                                               (uint64_t)team * SPARE_PER_THREAD);
    return rill_os_has_room(bytes) || (rill_trim() > 0 && rill_os_has_room(bytes));
}

uint32_t rill_team_that_fits(uint32_t wanted) {
    /* libgomp keeps the threads of a caller's last team of two or more, and ends the others. */
    static _Thread_local uint32_t kept = 1;
    /* A team that was cut short grows only if all of it fits, or it would creep up to the limit. */
    static _Thread_local bool cut_short;
    uint32_t team = wanted;
    while (team > kept && !has_room(team - kept, team))
        team = cut_short ? kept : kept + (team - kept) / 2;
    if (wanted > kept) cut_short = team > 1 && team < wanted;
    if (team > 1) kept = team;
    return team;
}
