/* The ranks of a communicator, and the ways in which they come to one status. */
#ifndef RILL_MPI_RANKS_H
#define RILL_MPI_RANKS_H

#include "io/together.h"

#include <rill/mpi.h>

/* Kept as an attribute of the caller's communicator, until that is freed or MPI ends. */
typedef struct rill_ranks {
    MPI_Comm comm; /* a duplicate, so that no message of the caller's can be mistaken for rill's */
    int rank;
    int size;
    MPI_Comm callers;
    bool kept;
    MPI_Datatype greeting; /* what rill_ranks_meet reduces, and how */
    MPI_Op greet;
    rill_partial *packed; /* this rank's, while they meet */
    struct rill_ranks *next;
} rill_ranks;

/* It is collective the first time. After a success, leave. */
rill_status rill_ranks_join(MPI_Comm comm, rill_ranks **out);
void rill_ranks_leave(rill_ranks *ranks);

/* Returns, on every rank, the failure of the lowest that has one. */
rill_status rill_ranks_agree(const rill_ranks *ranks, rill_status own);

/* What is left to do after a meeting. */
typedef enum rill_outcome {
    RILL_MERGED,     /* nothing: parcels made every rank's partial the merge of all */
    RILL_NEEDS_ROOT, /* a merge into rank 0's, whose result will serve all */
    RILL_NEEDS_ALL   /* a merge into every rank's */
} rill_outcome;

/* The same, and that one collective also merges the partials if parcels can carry them. *outcome is
 * the same on all. */
rill_status rill_ranks_meet(rill_ranks *ranks, rill_status own, rill_partial *partial,
                            rill_outcome *outcome);

#endif
