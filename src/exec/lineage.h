/* What fork() has done to OpenMP's threads. A child has none of its parent's, and libgomp would
 * wait for them. */
#ifndef RILL_EXEC_LINEAGE_H
#define RILL_EXEC_LINEAGE_H

#include <stdbool.h>

/* Whether a fork() that led to this process may have left threads behind. */
bool rill_threads_lost(void);

#endif
