#ifndef RILL_MPI_TREE_H
#define RILL_MPI_TREE_H

#include "mpi/ranks.h"

/* Makes rank 0's partial the merge of all, whatever their size and kind, and with `to_all` every
 * rank's. */
rill_status rill_merge_by_tree(const rill_ranks *ranks, rill_partial *partial, bool to_all);

#endif
