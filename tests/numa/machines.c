/* Described machines, regular and odd. */
#include "numa/sampling.h"
#include "numa/topology.h"
#include "tests/support/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MIB = 1 << 20, MOST_DOMAINS = 16 };

static void check_partition(void) {
    rill_topology t;
    CHECK_OK(rill_get_topology(&t));
    CHECK(t.origin == RILL_TOPOLOGY_DESCRIBED && !t.placement_applied);
    uint32_t cpus[MOST_DOMAINS] = {0};
    uint32_t workers[MOST_DOMAINS] = {0};
    for (uint32_t cpu = 0; cpu <= t.machine_cpus; cpu++)
        if (rill_domain_of_cpu(cpu) != RILL_NO_DOMAIN) cpus[rill_domain_of_cpu(cpu)]++;
    for (uint32_t w = 0; w < t.usable_cpus; w++) workers[rill_domain_here(w, t.usable_cpus)]++;
    uint32_t total = 0;
    for (uint32_t d = 0; d < t.domains; d++) {
        CHECK(cpus[d] > 0 && cpus[d] == rill_domain_cpus(d) && workers[d] == cpus[d]);
        total += cpus[d];
        uint32_t seen = 0;
        for (uint32_t k = 0; k < t.domains; k++) seen |= 1U << rill_domain_near(d, k);
        CHECK_INT(seen, (1U << t.domains) - 1);
        CHECK_INT(rill_domain_near(d, 0), d);
    }
    CHECK_INT(total, t.usable_cpus);
}

/* With 2 MiB for each CPU, the shares come out exactly. */
static void check_blocked_array(void) {
    const uint32_t domains = rill_domain_count();
    size_t count = 0;
    for (uint32_t d = 0; d < domains; d++) count += (size_t)rill_domain_cpus(d) * MIB / 4;
    double *const array = rill_alloc(count, sizeof *array, RILL_PLACE_BLOCKED);
    rill_layout layout;
    CHECK_OK(rill_layout_sample(&layout, (uintptr_t)array, sizeof *array, count));
    uint64_t end = 0;
    CHECK_INT(layout.count, domains);
    for (uint32_t d = 0; d < layout.count; d++) {
        end += (size_t)rill_domain_cpus(d) * MIB / 4;
        CHECK_INT(layout.stretches[d].end, end);
        CHECK_INT(layout.stretches[d].domain, d);
    }
    rill_layout_free(&layout);
    array[count - 1] = 7;
    rill_stream s = rill_of_f64(array + count - MIB / 4, MIB / 4);
    double sum = 0;
    CHECK_OK(rill_sum_f64(on_threads(&s, 8), &sum));
    CHECK_BITS(sum, 7);
    CHECK_OK(rill_free(array));
}

/* `want` has each domain's CPUs and node. */
static void check_domains(const char *want) {
    char got[512] = "";
    for (uint32_t d = 0; d < rill_domain_count(); d++) {
        rill_domain_info info;
        CHECK_OK(rill_get_domain(d, &info));
        const size_t used = strlen(got);
        (void)snprintf(got + used, sizeof got - used, "%s%s@%d", d ? " " : "", info.cpu_list,
                       info.node);
    }
    CHECK_THAT(strcmp(got, want) == 0, "domains %s, not %s", got, want);
    check_partition();
    check_blocked_array();
}

ISOLATED_TEST(regular_machine) {
    const char *const domains = getenv("DOMAINS");
    CHECK_INT(rill_domain_count(), strtol(domains ? domains : "", NULL, 10));
    check_partition();
    check_blocked_array();
}

TEST(regular_machines_of_1_to_16_domains) {
    for (int domains = 1; domains <= MOST_DOMAINS; domains++) {
        char shape[80];
        char count[32];
        (void)snprintf(shape, sizeof shape, "HWLOC_SYNTHETIC=pack:%d numa:1 core:%d pu:2", domains,
                       (domains + 1) / 2);
        (void)snprintf(count, sizeof count, "DOMAINS=%d", domains);
        CHECK_THAT(run_isolated("regular_machine", shape, count, NULL), "%s", shape);
    }
}

ISOLATED_TEST(more_cpus_than_a_cpu_set_holds) {
    check_domains("0-639@0 640-1279@1");
}

ISOLATED_TEST(siblings_numbered_apart) {
    check_domains("0,2,4,6@0 1,3,5,7@1");
}

ISOLATED_TEST(nearest_without_distances) {
    CHECK_INT(rill_domain_distance(0, 1), 0);
    for (uint32_t d = 0; d < 4; d++) CHECK_INT(rill_domain_near(d, 1), d ^ 1);
}

TEST(synthetic_machines) {
    CHECK(run_isolated("more_cpus_than_a_cpu_set_holds", "HWLOC_SYNTHETIC=numa:2 pu:640", NULL));
    CHECK(run_isolated("siblings_numbered_apart",
                       "HWLOC_SYNTHETIC=numa:2 pu:4(indexes=0,2,4,6,1,3,5,7)", NULL));
    CHECK(run_isolated("nearest_without_distances", "HWLOC_SYNTHETIC=pack:2 numa:2 pu:2", NULL));
}

/* Up to 8 CPUs and 4 nodes, as masks. */
typedef struct machine {
    struct {
        unsigned cpus, nodes;
    } packages[4];
    unsigned empty_nodes, hbm_nodes, barred_nodes, barred_cpus;
    const char *distances; /* between nodes 0, 1 and 2 */
} machine;

static void open_object(FILE *xml, const char *type, int index, unsigned cpus, unsigned nodes) {
    (void)fprintf(xml,
                  "<object type=\"%s\" os_index=\"%d\" cpuset=\"0x%x\" complete_cpuset=\"0x%x\" "
                  "nodeset=\"0x%x\" complete_nodeset=\"0x%x\"",
                  type, index, cpus, cpus, nodes, nodes);
}

static void write_package(FILE *xml, const machine *m, int p) {
    const unsigned cpus = m->packages[p].cpus;
    const unsigned nodes = m->packages[p].nodes;
    open_object(xml, "Package", p, cpus, nodes);
    (void)fputs(">\n", xml);
    for (int i = 0; i < 4; i++) {
        if (!(nodes >> i & 1)) continue;
        open_object(xml, "NUMANode", i, cpus, 1U << i);
        (void)fprintf(xml, " local_memory=\"%d\"%s/>\n", m->empty_nodes >> i & 1 ? 0 : 1 << 30,
                      m->hbm_nodes >> i & 1 ? " subtype=\"HBM\"" : "");
    }
    for (int i = 0; i < 8; i++) {
        if (!(cpus >> i & 1)) continue;
        open_object(xml, "PU", i, 1U << i, nodes);
        (void)fputs("/>\n", xml);
    }
    (void)fputs("</object>\n", xml);
}

static void load_machine(machine m) {
    char path[] = "machine-XXXXXX";
    FILE *const xml = fdopen(mkstemp(path), "w");
    if (!CHECK(xml != NULL)) return;
    unsigned cpus = 0;
    unsigned nodes = 0;
    for (int p = 0; p < 4; p++) cpus |= m.packages[p].cpus, nodes |= m.packages[p].nodes;
    (void)fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                "<!DOCTYPE topology SYSTEM \"hwloc2.dtd\">\n<topology version=\"2.0\">\n",
                xml);
    open_object(xml, "Machine", 0, cpus, nodes);
    (void)fprintf(xml, " allowed_cpuset=\"0x%x\" allowed_nodeset=\"0x%x\">\n",
                  cpus & ~m.barred_cpus, nodes & ~m.barred_nodes);
    for (int p = 0; p < 4; p++)
        if (m.packages[p].cpus || m.packages[p].nodes) write_package(xml, &m, p);
    (void)fputs("</object>\n", xml);
    if (m.distances)
        (void)fprintf(xml,
                      "<distances2 type=\"NUMANode\" nbobjs=\"3\" kind=\"5\" indexing=\"os\">\n"
                      "<indexes length=\"5\">0 1 2</indexes>\n"
                      "<u64values length=\"%zu\">%s</u64values>\n</distances2>\n",
                      strlen(m.distances), m.distances);
    (void)fputs("</topology>\n", xml);
    CHECK(fclose(xml) == 0 && setenv("HWLOC_XMLFILE", path, 1) == 0);
    (void)rill_domain_count();
    CHECK(unlink(path) == 0);
}

static rill_memory_info memory_of_node(int32_t node) {
    rill_memory_info info = {.kind = ""};
    for (uint32_t i = 0; rill_get_memory(i, &info) == RILL_OK && info.node != node;) i++;
    CHECK_INT(info.node, node);
    return info;
}

static const char zero_is_near_two[] = "10 30 15 30 10 20 15 20 10";

ISOLATED_TEST(uneven_domains_with_distances) {
    load_machine((machine){{{0x01, 1}, {0x0e, 2}, {0xf0, 4}}, .distances = zero_is_near_two});
    check_domains("0@0 1-3@1 4-7@2");
    CHECK_INT(rill_domain_distance(0, 2), 15);
    CHECK_INT(rill_domain_distance(0, 3), 0);
    CHECK(rill_domain_near(0, 1) == 2 && rill_domain_near(1, 1) == 2 &&
          rill_domain_near(2, 1) == 0);
}

ISOLATED_TEST(node_without_cpus) {
    load_machine((machine){.packages = {{0x03, 1}, {0x0c, 4}, {0, 2}}});
    check_domains("0-1@0 2-3@2");
    CHECK(memory_of_node(1).usable && memory_of_node(1).domain == RILL_NO_DOMAIN);
}

ISOLATED_TEST(node_without_memory) {
    load_machine((machine){
        {{0x03, 1}, {0x0c, 2}, {0x30, 4}}, .empty_nodes = 2, .distances = zero_is_near_two});
    check_domains("0-1@0 2-5@2");
    CHECK(!memory_of_node(1).usable);
}

ISOLATED_TEST(node_barred_by_the_cgroup) {
    load_machine((machine){
        {{0x03, 1}, {0x0c, 2}, {0x30, 4}}, .barred_nodes = 1, .distances = zero_is_near_two});
    check_domains("0-1,4-5@2 2-3@1");
}

ISOLATED_TEST(sizes_unknown) {
    load_machine((machine){{{0x03, 1}, {0x0c, 2}}, .empty_nodes = 3});
    check_domains("0-1@0 2-3@1");
}

ISOLATED_TEST(cpus_without_a_node) {
    load_machine((machine){.packages = {{0x03, 1}, {0x0c, 0}, {0x30, 2}}});
    check_domains("0-3@0 4-5@1");
}

ISOLATED_TEST(hbm_on_the_same_cpus) {
    load_machine((machine){{{0x0f, 0x3}, {0xf0, 0xc}}, .hbm_nodes = 0x9});
    check_domains("0-3@1 4-7@2");
    CHECK(memory_of_node(0).domain == 0 && memory_of_node(3).domain == 1);
    CHECK(strcmp(memory_of_node(3).kind, "HBM") == 0);
}

ISOLATED_TEST(only_cpus_2_and_5) {
    load_machine((machine){{{0x03, 1}, {0x0c, 2}, {0x30, 4}}, .barred_cpus = 0x1b});
    check_domains("2@1 5@2");
    CHECK_INT(memory_of_node(0).domain, RILL_NO_DOMAIN);
}

TEST(odd_machines) {
    static const char *const names[] = {
        "uneven_domains_with_distances", "node_without_cpus", "node_without_memory",
        "node_barred_by_the_cgroup",     "sizes_unknown",     "cpus_without_a_node",
        "hbm_on_the_same_cpus",          "only_cpus_2_and_5"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        CHECK_THAT(run_isolated(names[i], NULL), "%s", names[i]);
}
