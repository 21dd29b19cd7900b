/* Streams across the ranks of an MPI job. Link with librill-mpi; <rill.h> does not include this.
 *
 * The built-in collectors give the same bits on any number of ranks and threads. Only the calling
 * thread uses MPI, so MPI_THREAD_FUNNELED is enough. Ranks may have no elements. Every call gives
 * RILL_ERR_ARGUMENT for MPI_COMM_NULL, for an intercommunicator, and if MPI is not running. */
#ifndef RILL_MPI_H
#define RILL_MPI_H

#include <rill/fortran.h>
#include <rill/loop.h>
#include <rill/partial.h>

#include <mpi.h>

RILL_BEGIN_DECLS

/* rill_shard by this process's rank, for a stream that is the same on every rank. It is not
 * collective. If the streams' sizes differ, the collect or the merge over `comm` is
 * RILL_ERR_FORMAT. rill cannot tell whether their elements do. */
RILL_API rill_stream *rill_mpi_shard(rill_stream *s, MPI_Comm comm);

/* As rill_collect, over the streams of all ranks in rank order. It is collective, and every rank
 * gets the result. Positions are those of each rank's own stream, and so global after a shard.
 *
 * If any rank fails, all return the status and the message of the lowest that did. A stream under
 * rill_team is RILL_ERR_ARGUMENT, which only the team's first thread tells the other ranks.
 *
 * The first call duplicates the communicator, and rill keeps that until the communicator is freed
 * or MPI ends. Later calls make one collective for a count, a sum, a mean, extremes, a summary, or
 * a few results of rill_reducing_each, unless their sums span hundreds of decades.
 *
 * The collectors of <rill/arrays.h> travel in pieces, so once its own stream has run a rank needs
 * only their state and about 1 MiB. Inside another collector their result is copied too. */
RILL_API rill_status rill_mpi_collect(rill_stream *s, rill_collector *c, MPI_Comm comm, void *out,
                                      size_t size);

/* The collective step alone, for a caller with counters: makes every rank's partial the merge of
 * all. A rank whose own work failed passes that status, with its message still in
 * rill_last_error(), and may pass a null partial. After a failure the partial can only be freed.
 * Saved afterwards, it is a whole job's only part, unless all ranks had the same rill_shard. */
RILL_API rill_status rill_mpi_merge(rill_status so_far, rill_partial *partial, MPI_Comm comm);

/* More totals in one call than this are RILL_ERR_LIMIT. */
#define RILL_MPI_MAX_TOTALS ((size_t)1 << 24)

/* Makes each of the n totals, on every rank, the exact sum of that total over all ranks. Round them
 * afterwards. It is a collective on `comm` itself, under its error handler, and like MPI's own it
 * needs the same n on all ranks, which rill does not check.
 *
 * If any rank passes null totals, as one whose own work failed may, all get RILL_ERR_ARGUMENT and
 * keep their values. That rank may need memory, and without it the others wait for ever. After a
 * failure of MPI itself, RILL_ERR_IO, the values are unspecified. */
RILL_API rill_status rill_mpi_allreduce(rill_total *totals, size_t n, MPI_Comm comm);

/* An allreduce that has been started. It may be moved, but only one copy waited for. */
typedef struct rill_mpi_request {
    uint64_t private_words[16];
} rill_mpi_request;

/* Starts rill_mpi_allreduce and does not wait for the other ranks, which must call this form too.
 * The totals may not be read, changed or moved until rill_mpi_wait has returned. That also reports
 * null totals, so that all ranks go the same way until then. After a failure here there is nothing
 * to wait for. A null request fails the other ranks as null totals do, and waits for them. */
RILL_API rill_status rill_mpi_iallreduce(rill_total *totals, size_t n, MPI_Comm comm,
                                         rill_mpi_request *request);

/* Ends the allreduce and returns its status. It is not collective, so requests may be waited for in
 * any order. RILL_OK for one that is zeroed, has ended or failed to start. */
RILL_API rill_status rill_mpi_wait(rill_mpi_request *request);

/* For the module rill_mpi: the calls of <rill/fortran.h> and rill_mpi_allreduce, over the
 * communicator that has this handle in Fortran. They are collective, as rill_mpi_collect is. */
RILL_API rill_status rill_mpi_fortran_reduce(rill_op op, const rill_section *x,
                                             const rill_section *y, const rill_section *mask,
                                             const int64_t *dim, double *out, size_t n,
                                             int64_t comm);
RILL_API rill_status rill_mpi_fortran_deposit(const rill_section *x, const rill_section *cell,
                                              const rill_section *mask, double *out, int64_t n,
                                              int64_t comm);
RILL_API rill_status rill_mpi_fortran_allreduce(rill_total *totals, size_t n, int64_t comm);

RILL_END_DECLS

#endif
