#ifndef RILL_MPI_TREE_H
#define RILL_MPI_TREE_H

#include "mpi/ranks.h"

/* Makes every rank's partial the merge of all, whatever their size and kind. */
rill_status rill_merge_by_tree(const rill_ranks *ranks, rill_partial *partial);

#endif
