/* What the tests on several ranks share. Every rank runs every case, under ranks.sh. */
#ifndef RILL_TESTS_MPI_WORLD_H
#define RILL_TESTS_MPI_WORLD_H

#include "tests/support/harness.h"

#include <rill/mpi.h>

/* The first call starts MPI and sets these. When the program ends, MPI_Finalize must leave none of
 * the objects that are counted below. */
MPI_Comm world(void);
extern int rank, ranks;

/* Between the even and the odd ranks, of which there must be two or more in all. */
MPI_Comm between_halves(void);

/* What this process has asked of MPI, as the profiling interface shows it. A test ends any other
 * object of its own by the PMPI_ call. */
typedef struct traffic {
    int64_t calls; /* allreduces, broadcasts, sends and duplications */
    int64_t
        objects; /* live communicators that were duplicated, datatypes, ops, keys and requests */
    int64_t stretches; /* sizes that were sent to one rank, ahead of bytes or at their end */
} traffic;
extern traffic seen;

/* Runs `scenario` with each allocation failing in turn, on the first rank and then on the last. All
 * ranks must return the same, which is RILL_ERR_NO_MEMORY if it is a failure. */
void fail_allocations_of_one_rank(rill_status (*scenario)(void));

#endif
