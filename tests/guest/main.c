/* Usage: proof bound|unbound|masked. init.sh gives each mode its environment. */
#include "tests/guest/proof.h"

#include <linux/mempolicy.h>
#include <sched.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef struct binding {
    cpu_set_t cpus;
    unsigned long nodes;
    int policy;
} binding;

static binding callers_binding(void) {
    binding b = {0};
    if (sched_getaffinity(0, sizeof b.cpus, &b.cpus) != 0 ||
        syscall(SYS_get_mempolicy, &b.policy, &b.nodes, MAX_NODES + 1UL, NULL, 0UL) != 0)
        give_up("the caller's binding", "cannot be read");
    return b;
}

void require_ok(rill_status status) {
    if (status != RILL_OK) give_up("rill", rill_last_error());
}

static void prove(const char *mode) {
    if (strcmp(mode, "bound") == 0) {
        prove_reading_at_home();
        prove_whole_team();
        prove_worker_memory();
        prove_tables();
        prove_allocation();
    } else if (strcmp(mode, "unbound") == 0) {
        report_unbound();
    } else if (strcmp(mode, "masked") == 0) {
        prove_mask_obeyed();
    } else {
        give_up("usage", "proof bound|unbound|masked");
    }
}

int main(int argc, char **argv) {
    survey_machine();
    const binding before = callers_binding();
    prove(argc == 2 ? argv[1] : "");
    const binding after = callers_binding();
    verdict(CPU_EQUAL(&before.cpus, &after.cpus) && before.policy == after.policy &&
                before.nodes == after.nodes,
            "the caller's CPUs and memory policy are unchanged");
    return !all_passed();
}
