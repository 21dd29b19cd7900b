#include "tool/cgroup.h"
#include "tool/options.h"
#include "tool/output.h"
#include "tool/quote.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct warning {
    bool applies;
    const char *code;
    const char *text; /* needs no escaping in JSON */
} warning;

static const char *const origins[] = {"detected", "described", "unreadable"};

/* Both are called with an index below the count, so they cannot fail. */
static rill_domain_info domain_at(uint32_t index) {
    rill_domain_info info = {0};
    (void)rill_get_domain(index, &info);
    return info;
}

static rill_memory_info memory_at(uint32_t index) {
    rill_memory_info info = {0};
    (void)rill_get_memory(index, &info);
    return info;
}

/* This machine's quota says nothing of a described one, but a copy of its files has its own. */
static double quota_for(const rill_topology *t) {
    const char *const root = getenv("HWLOC_FSROOT"); // NOLINT(concurrency-mt-unsafe): one thread
    if (root) return cli_cpu_quota(root);
    return t->origin == RILL_TOPOLOGY_DESCRIBED ? HUGE_VAL : cli_cpu_quota("");
}

static void print_warnings(const rill_topology *t, bool json) {
    const bool real = t->origin == RILL_TOPOLOGY_DETECTED;
    const bool narrowed = t->usable_cpus < t->machine_cpus;
    const double quota = quota_for(t);
    char throttled[160];
    (void)snprintf(throttled, sizeof throttled,
                   "a cgroup's CPU quota of %g is below the thread count, so the threads will be "
                   "throttled. Lower OMP_NUM_THREADS, or raise the quota",
                   quota);
    const warning warnings[] = {
        {t->threads > t->usable_cpus, "oversubscribed",
         narrowed ? "there are more threads than usable CPUs, because the job is confined to part "
                    "of the machine. Try mpirun --bind-to none, or srun --cpus-per-task"
                  : "there are more threads than CPUs. Lower OMP_NUM_THREADS"},
        {narrowed && t->usable_cpus <= 2 && t->threads <= t->usable_cpus, "confined",
         "the job is confined to one or two CPUs of a larger machine. If that is not meant, try "
         "mpirun --bind-to none, or srun --cpus-per-task"},
        {quota < t->threads, "cpu_quota", throttled},
        {real && t->domains > 1 && t->binding[0] == 'f', "unbound",
         "threads are not bound, so they may drift from their data. Set OMP_PROC_BIND=spread"},
        {t->threads > 1 && t->binding[0] == 'p', "primary",
         "OMP_PROC_BIND puts every thread in the first thread's place. Set it to spread"},
        {t->threads < t->domains, "few_threads",
         "there are fewer threads than domains, so some memory is always remote"},
        {real && !t->placement_applied, "binding_refused",
         "the kernel refuses to bind memory, so placement is not applied. A container may need "
         "CAP_SYS_NICE"},
        {t->origin == RILL_TOPOLOGY_DESCRIBED, "described",
         "HWLOC_SYNTHETIC or HWLOC_XMLFILE describes this topology, so placement is not applied"},
        {t->origin == RILL_TOPOLOGY_UNREADABLE, "unreadable",
         "hwloc cannot read the topology, so placement is not applied"},
        {t->pool_variable_bad, "pool_variable",
         "RILL_POOL_MIB is not a whole number, so the default limit is used"},
    };
    const char *separator = "";
    for (const warning *w = warnings; w < warnings + sizeof warnings / sizeof *warnings; w++) {
        if (!w->applies) continue;
        if (json)
            (void)printf("%s{\"code\": \"%s\", \"text\": \"%s\"}", separator, w->code, w->text);
        else
            (void)printf("warning: %s.\n", w->text);
        separator = ", ";
    }
}

static void print_distances(const rill_topology *t, uint32_t from, const char *separator) {
    for (uint32_t to = 0; to < t->domains; to++)
        (void)printf("%s%u", to ? separator : "", rill_domain_distance(from, to));
}

static void print_text(const rill_topology *t) {
    (void)printf("topology         %s\nusable_cpus      %u of %u\nthreads          %u\n"
                 "thread_binding   %s\nisa              %s\ncancellation     %s\n"
                 "memory_binding   %s\npool_limit       %" PRIu64 " MiB\n",
                 origins[t->origin], t->usable_cpus, t->machine_cpus, t->threads, t->binding,
                 rill_isa_name(rill_active_isa()), t->cancellation ? "yes" : "no",
                 t->placement_applied ? "yes" : "no", t->pool_limit >> 20);
    for (uint32_t d = 0; d < t->domains; d++) {
        const rill_domain_info domain = domain_at(d);
        if (domain.node < 0) continue;
        (void)printf("domain %-9u CPUs %s, node %d", d, domain.cpu_list, domain.node);
        if (rill_domain_distance(d, d)) {
            (void)fputs(", distances ", stdout);
            print_distances(t, d, " ");
        }
        (void)putchar('\n');
    }
    for (uint32_t i = 0; i < t->memories; i++) {
        const rill_memory_info m = memory_at(i);
        (void)printf("node %-11d %" PRIu64 " MiB%s%s, ", m.node, m.bytes >> 20, *m.kind ? " " : "",
                     m.kind);
        if (m.domain == RILL_NO_DOMAIN)
            (void)puts(m.usable ? "no domain" : "not usable");
        else
            (void)printf("domain %d\n", m.domain);
    }
    print_warnings(t, false);
}

static void print_json_index(const char *key, int32_t index) {
    (void)printf("\"%s\": %s", key, index < 0 ? "null" : cli_count((uint64_t)index).text);
}

static const char *truth(bool value) {
    return value ? "true" : "false";
}

static void print_json(const rill_topology *t) {
    (void)printf("{\"topology\": \"%s\", \"usable_cpus\": %u, \"machine_cpus\": %u, "
                 "\"threads\": %u, \"thread_binding\": \"%s\", \"isa\": \"%s\", "
                 "\"cancellation\": %s, \"memory_binding\": %s, \"pool_limit\": %" PRIu64
                 ", \"domains\": [",
                 origins[t->origin], t->usable_cpus, t->machine_cpus, t->threads, t->binding,
                 rill_isa_name(rill_active_isa()), truth(t->cancellation),
                 truth(t->placement_applied), t->pool_limit);
    for (uint32_t d = 0; d < t->domains; d++) {
        const rill_domain_info domain = domain_at(d);
        (void)printf("%s{\"cpus\": %u, \"cpu_list\": \"%s\", ", d ? ", " : "", domain.cpus,
                     domain.cpu_list);
        print_json_index("node", domain.node);
        (void)fputs(", \"distances\": [", stdout);
        if (rill_domain_distance(d, d)) print_distances(t, d, ", ");
        (void)fputs("]}", stdout);
    }
    (void)fputs("], \"nodes\": [", stdout);
    for (uint32_t i = 0; i < t->memories; i++) {
        const rill_memory_info m = memory_at(i);
        (void)printf("%s{\"node\": %d, \"bytes\": %" PRIu64 ", \"usable\": %s, ", i ? ", " : "",
                     m.node, m.bytes, truth(m.usable));
        print_json_index("domain", m.domain);
        (void)fputs(", \"kind\": ", stdout);
        cli_quote_json(stdout, m.kind);
        (void)putchar('}');
    }
    (void)fputs("], \"warnings\": [", stdout);
    print_warnings(t, true);
    (void)puts("]}");
}

static int run(const cli_options *options) {
    rill_topology topology;
    const rill_status status = rill_get_topology(&topology);
    if (status != RILL_OK) return cli_library_failure(status);
    (options->json ? print_json : print_text)(&topology);
    return CLI_SUCCESS;
}

const cli_command cli_topo = {
    .name = "topo",
    .summary = "the NUMA domains, CPUs and threads that this job gets",
    .description = "Prints the NUMA domains, CPUs and threads that rill would use, and warns of\n"
                   "common mistakes. Start it as you start your program: under the same mpirun\n"
                   "or srun, with the same OMP_ variables.\n",
    .options = CLI_OPTIONS_JSON,
    .run = run,
};
