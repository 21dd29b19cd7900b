/* What differs between rill, which is one process (ranks_one.c), and rill-mpi (ranks_mpi.c). */
#ifndef RILL_TOOL_RANKS_H
#define RILL_TOOL_RANKS_H

#include <rill.h>

/* True in rill-mpi. */
extern const bool cli_has_ranks;

/* Afterwards only the first rank's output goes anywhere. */
void cli_ranks_begin(void);
void cli_ranks_end(void);

/* Keeps this rank's share of these files. Collective: a rank whose files differ in number or size
 * from the first's gets a failed stream. */
void cli_ranks_shard(rill_stream *s, const char *const *paths, size_t n);

/* From 0, and 1 of them in rill. */
size_t cli_rank(void);
size_t cli_rank_count(void);

/* Collective. Returns the status, and sets the message, of the lowest rank that failed. */
rill_status cli_ranks_agree(rill_status so_far);

/* Collective, and fails as cli_ranks_agree does. Gives every rank the bytes of all, in rank order
 * and followed by a NUL, to release with free(). *all is null after a failure. */
rill_status cli_ranks_gather(rill_status so_far, const void *bytes, size_t size, char **all,
                             size_t *total);

/* As rill_mpi_merge. */
rill_status cli_ranks_merge(rill_status so_far, rill_partial *partial);

#endif
