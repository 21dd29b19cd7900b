/* Streams across the ranks of an MPI job. Link with librill-mpi; <rill.h> does not include this.
 *
 * The built-in collectors give the same bits on any number of ranks and threads. Only the calling
 * thread uses MPI, so MPI_THREAD_FUNNELED is enough. Ranks may have no elements. Every call gives
 * RILL_ERR_ARGUMENT for MPI_COMM_NULL, and if MPI is not running. */
#ifndef RILL_MPI_H
#define RILL_MPI_H

#include <rill/partial.h>

#include <mpi.h>

RILL_BEGIN_DECLS

/* rill_shard by this process's rank, for a stream that is the same on every rank. It is not
 * collective. */
RILL_API rill_stream *rill_mpi_shard(rill_stream *s, MPI_Comm comm);

/* As rill_collect, over the streams of all ranks in rank order. It is collective, and every rank
 * gets the result. Positions are those of each rank's own stream, and so global after a shard.
 *
 * If any rank fails, all return the status and the message of the lowest that did. */
RILL_API rill_status rill_mpi_collect(rill_stream *s, rill_collector *c, MPI_Comm comm, void *out,
                                      size_t size);

/* The collective step alone, for a caller with counters: makes every rank's partial the merge of
 * all. A rank whose own work failed passes that status, with its message still in
 * rill_last_error(), and may pass a null partial. After a failure the partial can only be freed. */
RILL_API rill_status rill_mpi_merge(rill_status so_far, rill_partial *partial, MPI_Comm comm);

RILL_END_DECLS

#endif
