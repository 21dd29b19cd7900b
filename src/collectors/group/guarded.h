/* A table that workers use at once. */
#ifndef RILL_COLLECTORS_GROUP_GUARDED_H
#define RILL_COLLECTORS_GROUP_GUARDED_H

#include "collectors/group/table.h"

#include <pthread.h>

typedef struct rill_guarded {
    rill_group_table *table;
    pthread_mutex_t *lock;
    bool *broken; /* under the lock: a failure has left the table fit only to be freed */
} rill_guarded;

/* As rill_group_table_add. For a concurrent downstream, whose states never move, it holds the
 * lock only while it finds them. */
rill_status rill_add_concurrently(const rill_group_form *form, rill_guarded to,
                                  const rill_arriving_keys *in, const rill_batch *batch,
                                  rill_worker *worker);

#endif
