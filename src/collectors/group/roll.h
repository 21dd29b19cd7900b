/* The groups of one or more tables, in order of first appearance. */
#ifndef RILL_COLLECTORS_GROUP_ROLL_H
#define RILL_COLLECTORS_GROUP_ROLL_H

#include "collectors/group/table.h"

/* Tables that divide the keys by the low bits of their hashes. A lone table may lack arrivals, and
 * then goes by id. */
typedef struct rill_group_tables {
    rill_group_table *each;
    size_t count;         /* a power of two, with no more bits than an index spares */
    struct rill_run *run; /* as for rill_for_spans */
} rill_group_tables;

/* Groups are numbered through the tables, one after another. */
typedef struct rill_roll {
    rill_group_tables tables;
    size_t count;
    uint32_t *order; /* the numbers by arrival; null if they rise */
    /* These are null for a lone table. */
    uint32_t *firsts;  /* by table: the number of its first group */
    uint8_t *table_of; /* by number */
} rill_roll;

/* On failure there is nothing to free. */
rill_status rill_roll_call(rill_roll *roll, rill_group_tables tables);
void rill_roll_free(rill_roll *roll);

typedef struct rill_group_place {
    const rill_group_table *table;
    size_t id;
} rill_group_place;

/* Where the i-th group to appear is. */
static inline rill_group_place rill_roll_place(const rill_roll *roll, size_t i) {
    const size_t number = roll->order ? roll->order[i] : i;
    if (!roll->firsts) return (rill_group_place){roll->tables.each, number};
    const size_t table = roll->table_of[number];
    return (rill_group_place){roll->tables.each + table, number - roll->firsts[table]};
}

#endif
