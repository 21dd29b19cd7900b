/* A partition's table has states alone, and all of them from its first element on. */
#include "collectors/large/cells.h"

enum {
    /* The bytes that a team's own cells may take together, and that each worker's may in any. */
    TEAM_BYTES = 32 << 20,
    OWN_BYTES = 512 << 10,
    BAND = RILL_CELL_ROW * RILL_PARTITIONS /* cells, of which each partition has one row */
};

/* Each band starts at another partition, so that a stride does not pick out a few. */
static inline uint32_t partition_of(uint32_t cell) {
    return (cell / RILL_CELL_ROW + cell / BAND + cell / BAND / RILL_PARTITIONS) % RILL_PARTITIONS;
}

static inline uint32_t id_of(uint32_t cell) {
    return cell / BAND * RILL_CELL_ROW + cell % RILL_CELL_ROW;
}

static void divide(const rill_sharing *s, const void *keys, size_t n, uint16_t *partitions) {
    const uint32_t *const cells = keys;
    (void)s;
#pragma omp simd
    for (size_t i = 0; i < n; i++) partitions[i] = (uint16_t)partition_of(cells[i]);
}

static rill_status open_table(const rill_sharing *s, rill_group_table *t, int32_t domain) {
    if (t->states) return RILL_OK;
    const size_t count = rill_divide_up(((const rill_cells *)s)->count, BAND) * RILL_CELL_ROW;
    const size_t bytes = count * s->form.slots.stride;
    const rill_status status = rill_pages_take(&t->block, bytes, s->form.slots.align, domain);
    if (status) return status;
    t->states = memset(t->block.data, 0, bytes);
    t->count = t->capacity = count;
    return RILL_OK;
}

static rill_status number(const rill_sharing *s, rill_group_table *t, const rill_arriving_keys *in,
                          int32_t domain, uint32_t *ids) {
    const uint32_t *const cells = in->keys;
    const size_t n = in->count;
#pragma omp simd
    for (size_t i = 0; i < n; i++) ids[i] = id_of(cells[i]);
    return open_table(s, t, domain);
}

static rill_status take(const rill_sharing *s, rill_group_table *t, const rill_spoils *spoils,
                        int32_t domain) {
    const rill_slots *const slots = &s->form.slots;
    const uint32_t *const cells = spoils->keys;
    rill_status status = open_table(s, t, domain);
    for (size_t i = 0; i < spoils->count && !status; i++)
        status = rill_spoils_combine(slots, spoils, i,
                                     rill_slot_state(slots, t->states, id_of(cells[i])));
    return status;
}

void rill_cells_bind(rill_cells *cells, const rill_collector *each, size_t count) {
    static const rill_addressing by_number = {false, divide, number, take};
    const rill_slots slots = {(rill_collector *)each, each->state.size, each->state.align, false};
    cells->count = count;
    cells->sharing.form =
        (rill_group_form){.key = {.type = RILL_TYPE_INIT(uint32_t)}, .slots = slots};
    rill_sharing_bind(&cells->sharing, &by_number);
}

bool rill_cells_are_large(size_t bytes, const rill_worker *worker) {
    return bytes > OWN_BYTES && rill_has_company(worker) && bytes > TEAM_BYTES / worker->run->team;
}

rill_status rill_cells_add(const rill_cells *cells, rill_exchange *_Atomic *x,
                           const uint32_t *numbers, const rill_batch *batch, rill_worker *worker) {
    const rill_arriving_stretch all = {.end = batch->count};
    const rill_status status = rill_exchange_join(&cells->sharing, x, NULL, worker);
    if (status) return status;
    return rill_exchange_add(*x, &(rill_arriving_keys){numbers, batch->count, &all, NULL}, batch,
                             worker);
}

void *rill_cells_lock(const rill_cells *cells, rill_exchange *x, size_t cell, int32_t domain) {
    rill_group_table *const t = rill_exchange_lock(x, partition_of((uint32_t)cell));
    if (!open_table(&cells->sharing, t, domain))
        return rill_slot_state(&cells->sharing.form.slots, t->states, id_of((uint32_t)cell));
    rill_cells_unlock(x, cell);
    return NULL;
}

void rill_cells_unlock(rill_exchange *x, size_t cell) {
    rill_exchange_unlock(x, partition_of((uint32_t)cell));
}

void *rill_cells_at(const rill_cells *cells, const rill_group_tables *tables, size_t cell) {
    char *const states = tables->each[partition_of((uint32_t)cell)].states;
    return states ? rill_slot_state(&cells->sharing.form.slots, states, id_of((uint32_t)cell))
                  : NULL;
}
