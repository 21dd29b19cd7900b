/* From states to a rill_groups. */
#ifndef RILL_COLLECTORS_GROUP_RESULT_H
#define RILL_COLLECTORS_GROUP_RESULT_H

#include "collectors/group/roll.h"

#include <rill/group.h>

/* Finishes each group, in order of arrival. The result may take the tables' texts and indexes, so
 * they are then fit only to be freed. A table of two groups needs only its count, keys and states.
 */
rill_status rill_groups_make(const rill_group_form *form, rill_group_tables tables,
                             rill_groups *out);

/* The `release` of a collector that makes them. */
void rill_groups_release(const rill_collector *c, void *result);

#endif
