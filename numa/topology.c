#include "numa/topology.h"

#include "base/arith.h"
#include "numa/binding.h"
#include "numa/machine.h"
#include "numa/policy.h"
#include "numa/pool.h"

#include <omp.h>
#include <sched.h>

uint32_t rill_domain_count(void) {
    return rill_the_machine()->domain_count;
}

uint32_t rill_domain_cpus(uint32_t domain) {
    const rill_machine *const m = rill_the_machine();
    return m->domains ? m->domains[domain].cpu_count : m->usable_cpus;
}

/* As if the team were spread evenly over the CPUs. */
static uint32_t dealt_domain(const rill_machine *m, uint32_t worker, uint32_t team) {
    uint64_t cpu = (uint64_t)worker * m->usable_cpus / team;
    uint32_t d = 0;
    for (; d + 1 < m->domain_count && cpu >= m->domains[d].cpu_count; d++)
        cpu -= m->domains[d].cpu_count;
    return d;
}

uint32_t rill_domain_here(uint32_t worker, uint32_t team) {
    const rill_machine *const m = rill_the_machine();
    if (m->domain_count == 1) return 0;
    if (m->origin == RILL_TOPOLOGY_DESCRIBED) return dealt_domain(m, worker, team);
    const int cpu = sched_getcpu();
    return cpu >= 0 && (uint32_t)cpu < m->cpu_limit ? m->domain_of_cpu[cpu] : 0;
}

uint32_t rill_domain_near(uint32_t from, uint32_t k) {
    const rill_machine *const m = rill_the_machine();
    return m->nearest ? m->nearest[(size_t)from * m->domain_count + k] : 0;
}

int32_t rill_domain_of_cpu(uint32_t cpu) {
    const rill_machine *const m = rill_the_machine();
    if (!m->usable) return 0;
    return hwloc_bitmap_isset(m->usable, cpu) ? (int32_t)m->domain_of_cpu[cpu] : RILL_NO_DOMAIN;
}

uint32_t rill_domain_distance(uint32_t from, uint32_t to) {
    const rill_machine *const m = rill_the_machine();
    if (!m->domains || from >= m->domain_count || to >= m->domain_count) return 0;
    return m->distances[(size_t)m->domains[from].memory * m->memory_count + m->domains[to].memory];
}

static const char *binding_name(void) {
    /* The OpenMP standard fixes these numbers. */
    static const char *const names[] = {"false", "true", "primary", "close", "spread"};
    const size_t binding = (size_t)omp_get_proc_bind();
    return binding < RILL_LENGTH(names) ? names[binding] : "true";
}

rill_status rill_get_topology(rill_topology *out) {
    if (!out) return rill_fail(RILL_ERR_ARGUMENT, "rill_get_topology: the result pointer is null");
    const rill_machine *const m = rill_the_machine();
    const rill_pool_state pool = rill_pool_inspect();
    rill_meet_openmp();
    const int team = omp_in_parallel() ? omp_get_num_threads() : omp_get_max_threads();
    *out = (rill_topology){
        .origin = m->origin,
        .domains = m->domain_count,
        .memories = m->memory_count,
        .machine_cpus = m->machine_cpus,
        .usable_cpus = m->usable_cpus,
        .threads = (uint32_t)rill_least((uint64_t)team, (uint64_t)omp_get_thread_limit()),
        .binding = binding_name(),
        .cancellation = omp_get_cancellation() != 0,
        .placement_applied = rill_placement_applied(),
        .pool_variable_bad = pool.variable_bad,
        .pool_bytes = pool.bytes,
        .pool_limit = pool.limit,
    };
    return RILL_OK;
}

static rill_status check_query(const char *call, uint32_t index, uint32_t count, const void *out) {
    if (!out) return rill_fail(RILL_ERR_ARGUMENT, "%s: the result pointer is null", call);
    if (index < count) return RILL_OK;
    return rill_fail(RILL_ERR_ARGUMENT, "%s: index %u is not below the count, %u", call, index,
                     count);
}

rill_status rill_get_domain(uint32_t index, rill_domain_info *out) {
    const rill_machine *const m = rill_the_machine();
    const rill_status status = check_query("rill_get_domain", index, m->domain_count, out);
    if (status != RILL_OK) return status;
    *out = (rill_domain_info){.cpus = rill_domain_cpus(index), .node = -1, .cpu_list = ""};
    if (!m->domains) return RILL_OK;
    out->node = (int32_t)m->memories[m->domains[index].memory].node->os_index;
    out->cpu_list = m->domains[index].cpu_list;
    return RILL_OK;
}

rill_status rill_get_memory(uint32_t index, rill_memory_info *out) {
    const rill_machine *const m = rill_the_machine();
    const rill_status status = check_query("rill_get_memory", index, m->memory_count, out);
    if (status != RILL_OK) return status;
    const rill_memory *const memory = &m->memories[index];
    *out = (rill_memory_info){.node = (int32_t)memory->node->os_index,
                              .domain = memory->domain,
                              .bytes = memory->node->attr->numanode.local_memory,
                              .kind = memory->node->subtype ? memory->node->subtype : "",
                              .usable = memory->usable};
    return RILL_OK;
}
