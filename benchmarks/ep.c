/* NAS EP, class W: a hand-written loop under rill's range collector, and under OpenMP. */
#include "benchmarks/ep.h"

#include <omp.h>
#include <stdlib.h>

#if BENCH_PLAIN || BENCH_TUNED

static double one_range_a_thread(void) {
    ep_tally total = {0};
#pragma omp parallel
    {
        const size_t me = (size_t)omp_get_thread_num(), team = (size_t)omp_get_num_threads();
        ep_tally own = {0};
        ep_draw(&own, EP_PAIRS * me / team, EP_PAIRS * (me + 1) / team);
#pragma omp critical
        ep_merge(&total, &own);
    }
    return ep_digest(&total);
}

#endif
#if BENCH_PLAIN

double ep_plain(void *data) {
    (void)data;
    return one_range_a_thread();
}

#endif
#if BENCH_TUNED

double ep_tuned(void *data) {
    (void)data;
    return one_range_a_thread();
}

#endif
#if BENCH_RILL

RILL_LOOP(draw, ep_tally, sums, begin, end) {
    ep_draw(sums, begin, end);
}

RILL_COMBINER(merge, ep_tally, left, right) {
    ep_merge(left, right);
}

static double stream_ep(void *data) {
    rill_stream s = rill_range(0, EP_PAIRS);
    bench_ok(rill_collect_range(rill_parallel(&s), draw, merge, NULL, data, sizeof(ep_tally)));
    return ep_digest(data);
}

static void *new_tally(size_t pairs) {
    (void)pairs;
    return bench_alloc(sizeof(ep_tally));
}

BENCH_CASE(ep, .name = "ep/class-w", .elements = EP_PAIRS, .create = new_tally, .destroy = free,
           .tolerance = 1e-12,
           .variants = {{.name = "rill", .run = stream_ep},
                        {"plain", ep_plain, .at_most = 1.1},
                        {"tuned", ep_tuned, .at_most = 1.1}})

#endif
