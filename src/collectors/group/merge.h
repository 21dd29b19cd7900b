/* Moving groups from one table to another. */
#ifndef RILL_COLLECTORS_GROUP_MERGE_H
#define RILL_COLLECTORS_GROUP_MERGE_H

#include "collectors/group/table.h"

/* Up to RILL_BATCH_MAX groups of a table that is marked as raided, and so is fit only to be freed
 * afterwards. Threads may take different groups at once. */
typedef struct rill_spoils {
    const rill_group_table *table;
    size_t first;
    const uint16_t *picks; /* group i has the id first + picks[i], or first + i if this is null */
    size_t count;
    const void *keys; /* theirs, side by side */
} rill_spoils;

/* Adds those groups to `t`, which grows in `domain`. */
rill_status rill_group_table_take(const rill_group_form *form, rill_group_table *t,
                                  const rill_spoils *spoils, int32_t domain);

/* Adds group i of the spoils to a state. */
rill_status rill_spoils_combine(const rill_slots *slots, const rill_spoils *spoils, size_t i,
                                void *state);

/* Adds all the groups of `right`, which is then fit only to be freed. */
rill_status rill_group_table_merge(const rill_group_form *form, rill_group_table *t,
                                   rill_group_table *right);

#endif
