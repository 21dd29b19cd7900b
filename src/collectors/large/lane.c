#include "collectors/large/lane.h"

enum {
    /* The bytes that a team's own tables may take together, and that each may however large the
     * team is. Where elements cannot be posted, spills are the only way out, and cost more. */
    TEAM_BYTES = 24 << 20,
    OWN_BYTES = 512 << 10,
    OWN_BYTES_UNPOSTED = 2 << 20,
    TIMES_SHARED_UNPOSTED = 4, /* or together, so many times the shared groups */
    LEAST_SAVING = 4,          /* times the memory, for which wider states are spilled */
    HEAVY_BYTES = 128 << 10,   /* for a table that is meant only for heavy keys */
    FEWEST_TO_SPILL = 256,     /* groups: more than can be heavy */
    REPAYING = 16,             /* elements a group, with which a spill is cheaper than posting */
    BLOCK_BYTES = 128 << 10,
    MOST_RECORDS = 8 << 10,
    /* A partition's piece is heavy at so many times the mean, and so many records more. */
    HEAVY_TIMES = 3,
    HEAVY_MARGIN = 16
};

static bool is_within(const rill_sharing *s, rill_group_table *t, size_t limit) {
    t->direct.most_bytes = 2 * limit;
    return rill_group_table_bytes(&s->form, t) <= limit || t->count < FEWEST_TO_SPILL;
}

static bool is_dear_to_spill(const rill_sharing *s, const rill_group_table *t) {
    return rill_group_table_bytes(&s->form, t) / RILL_SLIGHT_STATE > t->direct.lookups;
}

/* Spills save memory at the price of making each state many times. */
static bool spills_alone_pay(const rill_sharing *s, uint32_t team) {
    const size_t bytes = rill_slot_bytes(&s->form.slots);
    if (bytes <= RILL_SLIGHT_STATE) return team > TIMES_SHARED_UNPOSTED;
    return bytes <= RILL_BULKY_STATE && team > LEAST_SAVING * TIMES_SHARED_UNPOSTED;
}

bool rill_table_may_grow(const rill_sharing *s, rill_group_table *t, uint32_t team, size_t shared) {
    const bool posts = s->deferral.record_size;
    if (!posts && !spills_alone_pay(s, team)) return true;
    const size_t together = rill_most(TEAM_BYTES, posts ? 0 : TIMES_SHARED_UNPOSTED * shared);
    return is_within(s, t, rill_most(together / team, posts ? OWN_BYTES : OWN_BYTES_UNPOSTED));
}

static rill_status spill(rill_partitions *ps, rill_group_table *t, rill_worker *worker) {
    t->raided = true;
    const rill_status status = rill_partitions_spill(ps, t, 0, t->count, worker);
    rill_group_table_free(&ps->sharing->form, t);
    return status;
}

rill_status rill_lane_spill(rill_partitions *ps, rill_lane *lane, rill_group_table *t,
                            rill_worker *worker) {
    const rill_sharing *const s = ps->sharing;
    lane->posting = s->deferral.record_size &&
                    (t->direct.lookups < REPAYING * t->count || is_dear_to_spill(s, t));
    if (lane->posting && !ps->posting) ps->posting = true;
    return spill(ps, t, worker);
}

static bool own_may_grow(const rill_partitions *ps, rill_lane *lane) {
    if (lane->block.columns || !ps->sharing->addressing->keeps_arrivals)
        return is_within(ps->sharing, &lane->own, HEAVY_BYTES) ||
               (lane->posting && is_dear_to_spill(ps->sharing, &lane->own));
    /* Relaxed: any recent value will do. */
    const size_t shared = atomic_load_explicit(&ps->spilled, memory_order_relaxed);
    return rill_table_may_grow(ps->sharing, &lane->own, ps->team, shared);
}

static rill_status keep(rill_partitions *ps, rill_lane *lane, rill_piece piece,
                        rill_worker *worker) {
    const rill_sharing *const s = ps->sharing;
    if (!lane->kept && !(lane->kept = rill_packet_new(s, worker))) return RILL_ERR_NO_MEMORY;
    rill_status status = RILL_OK;
    while (piece.count && !status) {
        const uint16_t *const ticks = piece.picks;
        uint32_t ids[RILL_PACKET];
        rill_packet_empty(lane->kept);
        (void)rill_packet_fill(s, lane->kept, &piece);
        const rill_records *const records = &lane->kept->records;
        const rill_arriving_stretch all = {piece.first, records->count};
        const rill_arriving_keys keys = {records->columns, records->count, &all, ticks};
        status = rill_group_table_number(&s->form, &lane->own, &keys, worker->arena.domain, ids);
        if (!status)
            status = rill_play_back(&s->deferral, &s->form.slots, lane->own.states, ids, records,
                                    worker);
    }
    return status;
}

/* One worker at a time adds to a partition, so a heavy key there would hold up the whole team. */
static rill_status flush(rill_partitions *ps, rill_lane *lane, rill_worker *worker) {
    const size_t n = lane->block.count;
    if (!n) return RILL_OK;
    rill_divided d = {.picks = lane->picks};
    rill_scatter_order(lane->partitions, n, RILL_PARTITIONS, d.starts, lane->picks);
    lane->block.count = 0;
    size_t kept = 0;
    for (size_t k = 0; k < RILL_PARTITIONS; k++) {
        const rill_piece piece = {&lane->block, lane->first, d.picks + d.starts[k],
                                  d.starts[k + 1] - d.starts[k]};
        if (piece.count < HEAVY_TIMES * n / RILL_PARTITIONS + HEAVY_MARGIN) continue;
        const rill_status status = keep(ps, lane, piece, worker);
        if (status) return status;
        d.withheld[k] = true;
        kept += piece.count;
    }
    if (kept == n) lane->posting = false;
    const rill_status status = rill_partitions_post(ps, &lane->block, lane->first, &d, worker);
    return status || own_may_grow(ps, lane) ? status : spill(ps, &lane->own, worker);
}

static rill_status open_block(rill_lane *lane, size_t record_size, rill_worker *worker) {
    const size_t fitting = rill_round_up(BLOCK_BYTES / record_size, RILL_BATCH_MAX);
    const size_t capacity = rill_least(rill_most(fitting, 2 * RILL_BATCH_MAX), MOST_RECORDS);
    uint16_t *const room =
        rill_arena_alloc(&worker->arena, capacity, 2 * sizeof *room + record_size, 1);
    if (!room) return RILL_ERR_NO_MEMORY;
    lane->partitions = room;
    lane->picks = room + capacity;
    lane->block = (rill_records){(char *)(room + 2 * capacity), capacity, 0};
    return RILL_OK;
}

static rill_status stage(const rill_sharing *s, rill_lane *lane, const rill_arriving_keys *in,
                         const rill_batch *batch, rill_worker *worker) {
    rill_records *const block = &lane->block;
    const rill_status status =
        block->columns ? RILL_OK : open_block(lane, s->deferral.record_size, worker);
    if (status) return status;
    if (!block->count) lane->first = in->stretches->first;
    s->addressing->divide(s, in->keys, in->count, lane->partitions + block->count);
    return rill_defer(&s->deferral, &s->form.slots, in->keys, batch, block, worker);
}

static rill_status add(rill_partitions *ps, rill_lane *lane, const rill_arriving_keys *in,
                       const rill_batch *batch, rill_worker *worker) {
    const rill_sharing *const s = ps->sharing;
    const bool other_run =
        s->addressing->keeps_arrivals && in->stretches->first.origin != lane->first.origin;
    rill_status status = RILL_OK;
    if (other_run || lane->block.count + in->count > lane->block.capacity)
        status = flush(ps, lane, worker);
    if (!status && !lane->posting && !own_may_grow(ps, lane))
        status = rill_lane_spill(ps, lane, &lane->own, worker);
    if (status) return status;
    return lane->posting ? stage(s, lane, in, batch, worker)
                         : rill_group_table_add(&s->form, &lane->own, in, batch, worker);
}

rill_status rill_lane_add(rill_partitions *ps, rill_lane *lane, const rill_arriving_keys *in,
                          const rill_batch *batch, rill_worker *worker) {
    rill_partitions_meet(ps, worker);
    if (!lane->block.columns && ps->posting) lane->posting = true;
    const rill_status status = add(ps, lane, in, batch, worker);
    if (!status) return RILL_OK;
    rill_group_table_free(&ps->sharing->form, &lane->own);
    lane->block.count = 0;
    return status;
}

rill_status rill_lane_empty(rill_partitions *ps, rill_lane *lane, rill_worker *worker) {
    const rill_status status = flush(ps, lane, worker);
    return status || !lane->own.count ? status : spill(ps, &lane->own, worker);
}
