#include "exec/queues.h"

#include "base/spare.h"
#include "exec/leaves.h"
#include "numa/topology.h"

#include <stdlib.h>

/* A claim of several of these takes whole ones, which keeps batches full and vectors aligned. */
enum { ROUND_CLAIM = 256 };

/* The fraction of the wanted run, a few microseconds of work, below which runs do not shrink. */
enum { SHORTEST_RUN = 64 };

static bool enqueue(rill_queues *q, rill_span span, uint32_t queue) {
    if (span.begin == span.end) return true;
    if (!rill_spare_reserve(&q->spans, &q->span_capacity, q->span_count + 1, sizeof *q->spans))
        return false;
    q->spans[q->span_count++] = (rill_queued){span, queue, 0};
    return true;
}

/* The start of `left` that lives in one domain, up to a cut. */
static rill_span first_span(const rill_cuts *cuts, rill_span left) {
    if (!cuts->layout) return left;
    const rill_extent at = rill_layout_at(cuts->layout, cuts->first, left.begin);
    const uint64_t end = at.end < left.end ? rill_leaf_ceiling(cuts->grain, at.end) : left.end;
    return (rill_span){left.begin, rill_least(end, left.end), at.domain};
}

/* Deals homeless indexes to one domain after another. */
typedef struct dealer {
    uint64_t total;
    uint64_t dealt;
    uint64_t cpus;
    uint64_t cpus_so_far; /* of the domains up to and with the present one */
    uint32_t domain;
} dealer;

static bool deal(rill_queues *q, dealer *d, rill_span span) {
    while (span.begin < span.end) {
        const uint64_t quota = (uint64_t)((rill_uint128)d->total * d->cpus_so_far / d->cpus);
        if (d->dealt >= quota) {
            d->cpus_so_far += rill_domain_cpus(++d->domain);
            continue;
        }
        const uint64_t cut = rill_run_end(q->grain, span.begin, quota - d->dealt, span.end);
        if (!enqueue(q, (rill_span){span.begin, cut, RILL_NO_DOMAIN}, d->domain)) return false;
        d->dealt += cut - span.begin;
        span.begin = cut;
    }
    return true;
}

static bool split(rill_queues *q, rill_span all, const rill_cuts *cuts) {
    dealer d = {.cpus = rill_domain_cpus(0), .cpus_so_far = rill_domain_cpus(0)};
    for (uint32_t domain = 1; domain < q->count; domain++) d.cpus += rill_domain_cpus(domain);
    for (rill_span left = all; left.begin < left.end;) {
        const rill_span span = first_span(cuts, left);
        if (span.home == RILL_NO_DOMAIN) d.total += span.end - span.begin;
        left.begin = span.end;
    }
    for (rill_span left = all; left.begin < left.end;) {
        const rill_span span = first_span(cuts, left);
        if (!(span.home == RILL_NO_DOMAIN ? deal(q, &d, span)
                                          : enqueue(q, span, (uint32_t)span.home)))
            return false;
        left.begin = span.end;
    }
    return true;
}

static int by_queue(const void *left, const void *right) {
    const rill_queued *const a = left;
    const rill_queued *const b = right;
    if (a->queue != b->queue) return a->queue < b->queue ? -1 : 1;
    return (a->span.begin > b->span.begin) - (a->span.begin < b->span.begin);
}

static bool open_queues(rill_queues *q, uint32_t count, const rill_cuts *cuts) {
    *q = (rill_queues){.count = count,
                       .grain = cuts->grain,
                       .any_cut = cuts->any_cut,
                       .seamed = cuts->seamed,
                       .first = cuts->first};
    q->queues = rill_spare_take(count * sizeof(rill_queue), _Alignof(rill_queue));
    for (rill_queue *queue = q->queues; queue && queue < q->queues + count; queue++) {
        atomic_init(&queue->next, 0);
        queue->count = 0;
        queue->home = RILL_NO_DOMAIN;
    }
    return q->queues != NULL;
}

/* The spans are in the order of their queues. */
static void link_spans(rill_queues *q) {
    for (size_t i = q->span_count; i--;) {
        rill_queued *const queued = &q->spans[i];
        rill_queue *const queue = &q->queues[queued->queue];
        if (queue->count++)
            queued->behind = queued[1].behind + queued[1].span.end - queued[1].span.begin;
        queue->spans = queued;
    }
}

rill_status rill_queues_by_domain(rill_queues *q, rill_cuts cuts) {
    const rill_span all = {cuts.begin, cuts.end, RILL_NO_DOMAIN};
    if (!open_queues(q, cuts.layout ? rill_domain_count() : 1, &cuts) ||
        !(cuts.layout ? split(q, all, &cuts) : enqueue(q, all, 0)))
        return RILL_ERR_NO_MEMORY;
    if (q->span_count > 1) qsort(q->spans, q->span_count, sizeof *q->spans, by_queue);
    link_spans(q);
    return RILL_OK;
}

rill_status rill_queues_by_block(rill_queues *q, rill_cuts cuts, uint32_t blocks) {
    const size_t spans = blocks + (cuts.layout ? cuts.layout->count : 0);
    if (!open_queues(q, blocks, &cuts) ||
        !rill_spare_reserve(&q->spans, &q->span_capacity, spans, sizeof *q->spans))
        return RILL_ERR_NO_MEMORY;
    rill_span left = {cuts.begin, cuts.begin, RILL_NO_DOMAIN};
    for (uint32_t block = 0; block < blocks; block++) {
        left.end = rill_most(rill_block_start(q->grain, cuts.start, cuts.end, blocks, block + 1),
                             left.begin);
        const uint64_t middle = left.begin + (left.end - left.begin) / 2;
        while (left.begin < left.end) {
            const rill_span span = first_span(&cuts, left);
            if (!enqueue(q, span, block)) return RILL_ERR_NO_MEMORY;
            if (span.begin <= middle) q->queues[block].home = span.home;
            left.begin = span.end;
        }
    }
    link_spans(q);
    return RILL_OK;
}

/* The queue's first span that ends past `next`, or null. */
static const rill_queued *head(const rill_queue *queue, uint64_t next) {
    size_t low = 0;
    for (size_t high = queue->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (queue->spans[middle].span.end > next)
            high = middle;
        else
            low = middle + 1;
    }
    return low < queue->count ? &queue->spans[low] : NULL;
}

/* Where a claim ends that starts at rest.begin, in a queue that has `left` indexes. */
typedef uint64_t ending_fn(const rill_queues *q, const void *appetite, rill_span rest,
                           uint64_t left);

static inline bool claim(const rill_queues *q, rill_queue *queue, ending_fn *ending,
                         const void *appetite, uint64_t bound, rill_span *out) {
    uint64_t next = atomic_load(&queue->next);
    do {
        const rill_queued *const queued = head(queue, next);
        if (!queued) return false;
        *out = queued->span;
        out->begin = rill_most(next, out->begin);
        if (out->begin >= bound) return false;
        out->end = ending(q, appetite, *out, out->end - out->begin + queued->behind);
    } while (!atomic_compare_exchange_weak(&queue->next, &next, out->end));
    return true;
}

typedef struct paced {
    uint64_t wanted;
    uint32_t team;
} paced;

static uint64_t timed_end(const rill_queues *q, const paced *a, rill_span rest, uint64_t share) {
    if (!q->any_cut)
        return rill_run_end(q->grain, rest.begin, rill_least(a->wanted, share), rest.end);
    /* Time alone would keep runs at one element where each has a latency, as a read may. So they
     * also grow with the index, as leaves do, but more slowly in a larger team. */
    const uint64_t grown = rill_leaf_length(0, rest.begin / a->team * 2);
    const uint64_t span = rill_least(rill_most(a->wanted, grown), share);
    return rill_free_run_end(rest.begin, rill_most(span, a->wanted / SHORTEST_RUN), rest.end);
}

/* Runs shrink with what is left, so that the workers end together. Until then they go on to the
 * source's next seam. */
static uint64_t paced_end(const rill_queues *q, const void *appetite, rill_span rest,
                          uint64_t left) {
    const paced *const a = appetite;
    const uint64_t share = left / (2 * (uint64_t)a->team) + 1;
    const uint64_t end = timed_end(q, a, rest, share);
    if (!q->seamed) return end;
    const uint64_t span = q->seamed->ops->seam(q->seamed, q->first + end) - q->first - rest.begin;
    return rill_most(end, rill_run_end(q->grain, rest.begin, rill_least(span, share), rest.end));
}

bool rill_queues_claim(rill_queues *q, uint32_t domain, uint64_t wanted, uint32_t team,
                       uint64_t bound, rill_span *out) {
    for (uint32_t k = 0; k < q->count; k++) {
        rill_queue *const queue = &q->queues[q->count > 1 ? rill_domain_near(domain, k) : 0];
        if (claim(q, queue, paced_end, &(paced){wanted, team}, bound, out)) return true;
    }
    return false;
}

typedef struct halved {
    uint64_t least;
    uint64_t most;
} halved;

static uint64_t halved_end(const rill_queues *q, const void *appetite, rill_span rest,
                           uint64_t left) {
    const halved *const a = appetite;
    uint64_t share = left / 2 + 1;
    if (share < a->least)
        share = left;
    else if (a->least > ROUND_CLAIM)
        share = rill_round_up(share, ROUND_CLAIM);
    return rill_run_end(q->grain, rest.begin, rill_least(a->most, share), rest.end);
}

bool rill_queues_claim_half(rill_queues *q, uint32_t queue, uint64_t least, uint64_t most,
                            uint64_t bound, rill_span *out) {
    return claim(q, &q->queues[queue], halved_end, &(halved){least, most}, bound, out);
}

void rill_queues_free(rill_queues *q) {
    rill_spare_give(q->queues);
    rill_spare_give(q->spans);
}
