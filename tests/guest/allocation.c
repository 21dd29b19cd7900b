/* rill_alloc, rill_place and rill_locate_pages, against the kernel's word on every page. */
#include "tests/guest/proof.h"

#include <omp.h>
#include <stdlib.h>
#include <sys/mman.h>

static const char *const names[] = {[RILL_PLACE_BLOCKED] = "blocked",
                                    [RILL_PLACE_INTERLEAVED] = "interleaved",
                                    [RILL_PLACE_LOCAL] = "local"};

/* Lists the homes in the order of their first CPUs, which is that of rill's domains. */
static size_t list_homes(int *homes) {
    size_t count = 0;
    for (int cpu = 0; cpu < cpu_count(); cpu++)
        if (cpu == 0 || home_of(cpu) != home_of(cpu - 1)) homes[count++] = home_of(cpu);
    return count;
}

static size_t pages_on(const int *nodes, int node) {
    size_t count = 0;
    for (size_t p = 0; p < PAGES; p++) count += nodes[p] == node;
    return count;
}

static bool is_blocked(const int *nodes) {
    for (int p = 0; p < PAGES; p++)
        if (nodes[p] != home_of(p * cpu_count() / PAGES)) return false;
    return true;
}

/* Even shares, and no run longer than a huge page. */
static bool is_interleaved(const int *nodes) {
    int homes[MAX_CPUS];
    const size_t count = list_homes(homes);
    for (size_t d = 0; d < count; d++)
        if (pages_on(nodes, homes[d]) != PAGES / count) return false;
    for (size_t p = 1, run = 1; p < PAGES; p++) {
        run = nodes[p] == nodes[p - 1] ? run + 1 : 1;
        if (run > HUGE_PAGE / PAGE) return false;
    }
    return true;
}

/* A node without CPUs counts with its nearest domain, which boot.sh makes the last. */
static bool located_rightly(const double *x, const int *nodes) {
    int homes[MAX_CPUS];
    uint64_t bytes[MAX_CPUS];
    const size_t count = list_homes(homes);
    require_ok(rill_locate_pages(x, ELEMENTS, sizeof *x, bytes, count));
    for (size_t d = 0; d < count; d++) {
        size_t pages = pages_on(nodes, homes[d]);
        if (d == count - 1 && last_memory_node() != homes[d])
            pages += pages_on(nodes, last_memory_node());
        if (bytes[d] != pages * PAGE) return false;
    }
    return true;
}

static void check(const char *call, const double *x, rill_placement placement) {
    int *const nodes = nodes_of(x, PAGES);
    bool placed = placement == RILL_PLACE_BLOCKED ? is_blocked(nodes)
                  : placement == RILL_PLACE_INTERLEAVED
                      ? is_interleaved(nodes)
                      : pages_on(nodes, home_of(cpu_count() - 1)) == PAGES;
    for (size_t p = 0; p < PAGES; p++) placed &= x[p * PER_PAGE] == (double)p;
    verdict(placed, "%s, %s: every page as asked", call, names[placement]);
    if (!located_rightly(x, nodes)) verdict(false, "rill_locate_pages disagrees with the kernel");
    free(nodes);
}

/* Allocates, or moves `x`, from the last CPU. The first CPU does all the touching. */
static double *from_last_cpu(double *x, rill_placement placement) {
#pragma omp parallel default(none) shared(x, placement)
    if (omp_get_thread_num() == omp_get_num_threads() - 1) {
        if (x)
            require_ok(rill_place(x, ELEMENTS, sizeof *x, placement));
        else
            x = rill_alloc(ELEMENTS, sizeof *x, placement);
        if (!x) give_up("rill_alloc", rill_last_error());
    }
    return x;
}

static void check_alloc(rill_placement placement) {
    double *const x = touched(from_last_cpu(NULL, placement));
    check("rill_alloc", x, placement);
    if (placement == RILL_PLACE_BLOCKED) {
        readers r = {0};
        rill_stream s = rill_of_f64(x, ELEMENTS);
        watch(&s, &r);
        verdict(percent_at_home(&r) >= HOME_PERCENT, "rill_alloc, blocked: %.1f%% read at home",
                percent_at_home(&r));
    }
    require_ok(rill_free(x));
}

static void check_locate(void) {
    double *const x = map_aligned(BYTES);
    bind_to(x, BYTES, last_memory_node());
    bind_to(x, (size_t)3 * PAGE, home_of(0));
    for (size_t p = 0; p < PAGES / 4; p++) x[p * PER_PAGE] = 1;
    int *const nodes = nodes_of(x, PAGES);
    verdict(located_rightly(x, nodes), "rill_locate_pages agrees on a partly touched array");
    free(nodes);
    (void)munmap(x, BYTES);
}

void prove_allocation(void) {
    double *const x = reversed_array();
    for (rill_placement p = RILL_PLACE_BLOCKED; p <= RILL_PLACE_LOCAL; p++) {
        check_alloc(p);
        check("rill_place", from_last_cpu(x, p), p);
    }
    (void)munmap(x, BYTES);
    check_locate();
}
