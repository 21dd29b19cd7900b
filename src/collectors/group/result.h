/* From states to a rill_groups. */
#ifndef RILL_COLLECTORS_GROUP_RESULT_H
#define RILL_COLLECTORS_GROUP_RESULT_H

#include "collectors/group/table.h"

#include <rill/group.h>

/* Finishes each group, in order of rank. It reads only the table's count, keys, states and ranks,
 * and with no ranks it goes by id. */
rill_status rill_groups_make(const rill_group_form *form, const rill_group_table *t,
                             rill_groups *out);

/* The `release` of a collector that makes them. */
void rill_groups_release(const rill_collector *c, void *result);

#endif
