/* What differs between rill, which is one process (ranks_one.c), and rill-mpi (ranks_mpi.c). */
#ifndef RILL_CLI_RANKS_H
#define RILL_CLI_RANKS_H

#include <rill.h>

/* True in rill-mpi. */
extern const bool cli_has_ranks;

/* Afterwards only the first rank's output goes anywhere. */
void cli_ranks_begin(void);
void cli_ranks_end(void);

/* Keeps this rank's share of these files. Collective: a rank whose files differ in number or size
 * from the first's gets a failed stream. */
void cli_ranks_shard(rill_stream *s, const char *const *paths, size_t n);

/* As rill_mpi_merge. */
rill_status cli_ranks_merge(rill_status so_far, rill_partial *partial);

#endif
