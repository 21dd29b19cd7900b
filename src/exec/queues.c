#include "exec/queues.h"

#include "base/memory.h"
#include "exec/leaves.h"
#include "numa/topology.h"

rill_status rill_queues_fill(rill_queues *q, uint64_t begin, uint64_t end, uint64_t grain) {
    *q = (rill_queues){.count = rill_domain_count(), .grain = grain};
    q->queues = rill_malloc_aligned(q->count, sizeof(rill_queue), _Alignof(rill_queue));
    if (!q->queues) return RILL_ERR_NO_MEMORY;
    const uint64_t share = rill_divide_up(end - begin, q->count);
    for (uint32_t d = 0; d < q->count; d++) {
        atomic_init(&q->queues[d].next, begin);
        begin = q->queues[d].end = rill_run_end(grain, begin, share, end);
    }
    return RILL_OK;
}

static bool claim(rill_queue *queue, uint64_t grain, uint64_t span, uint32_t team,
                  rill_range_of_leaves *out) {
    out->begin = atomic_load(&queue->next);
    do {
        if (out->begin == queue->end) return false;
        /* Runs shrink with what is left, so that the workers end together. */
        const uint64_t share = (queue->end - out->begin) / (2 * (uint64_t)team) + 1;
        out->end = rill_run_end(grain, out->begin, rill_least(span, share), queue->end);
    } while (!atomic_compare_exchange_weak(&queue->next, &out->begin, out->end));
    return true;
}

bool rill_queues_claim(rill_queues *q, uint32_t domain, uint64_t span, uint32_t team,
                       rill_range_of_leaves *out) {
    for (uint32_t k = 0; k < q->count; k++)
        if (claim(&q->queues[rill_domain_near(domain, k)], q->grain, span, team, out)) return true;
    return false;
}

void rill_queues_free(rill_queues *q) {
    free(q->queues);
}
