#include "collectors/group/roll.h"

#include "collectors/spans.h"

_Static_assert(RILL_HASH_SPARE_BITS <= 8, "a table's number fits a byte");

typedef struct copying {
    const rill_roll *roll;
    rill_arrival *arrivals; /* by number */
} copying;

static rill_status copy_arrivals(void *context, size_t begin, size_t end) {
    const copying *const g = context;
    const rill_roll *const roll = g->roll;
    for (size_t k = 0; begin < end; k++) {
        const rill_group_table *const t = roll->tables.each + k;
        const size_t stop = rill_least(roll->firsts[k] + t->count, end);
        if (stop <= begin) continue;
        memcpy(g->arrivals + begin, t->arrivals + (begin - roll->firsts[k]),
               (stop - begin) * sizeof *t->arrivals);
        memset(roll->table_of + begin, (int)k, stop - begin);
        begin = stop;
    }
    return RILL_OK;
}

static rill_status order_several(rill_roll *roll) {
    const rill_group_tables tables = roll->tables;
    roll->firsts = rill_malloc(tables.count * sizeof *roll->firsts + roll->count, 1);
    if (!roll->firsts) return RILL_ERR_NO_MEMORY;
    roll->table_of = (uint8_t *)(roll->firsts + tables.count);
    for (size_t k = 0, first = 0; k < tables.count; first += tables.each[k++].count)
        roll->firsts[k] = (uint32_t)first;
    rill_pages arrivals;
    rill_status status =
        rill_pages_take(&arrivals, roll->count * sizeof(rill_arrival), 0, RILL_NO_DOMAIN);
    if (!status)
        status =
            rill_for_spans(tables.run, roll->count, copy_arrivals, &(copying){roll, arrivals.data});
    if (!status) status = rill_arrival_order(tables.run, arrivals.data, roll->count, &roll->order);
    rill_pages_give(&arrivals);
    return status;
}

rill_status rill_roll_call(rill_roll *roll, rill_group_tables tables) {
    const rill_arrival *const arrivals = tables.each->arrivals;
    *roll = (rill_roll){.tables = tables};
    for (size_t k = 0; k < tables.count; k++) roll->count += tables.each[k].count;
    if (roll->count > RILL_HASH_MAX_IDS)
        return rill_fail(RILL_ERR_LIMIT, "there are more than %u different keys",
                         RILL_HASH_MAX_IDS);
    const rill_status status =
        tables.count > 1
            ? order_several(roll)
            : rill_arrival_order(tables.run, arrivals, arrivals ? roll->count : 0, &roll->order);
    if (status) rill_roll_free(roll);
    return status;
}

void rill_roll_free(rill_roll *roll) {
    free(roll->order);
    free(roll->firsts);
    *roll = (rill_roll){0};
}
