/* Joins the fields of several files along their first axis.
 *
 * Each is compared with the first, and cut down to a *piece*: what it adds along that axis, the
 * names of its other variables that agree, and the first's attributes that it does not share. */
#ifndef RILL_CLI_REDUCE_JOIN_H
#define RILL_CLI_REDUCE_JOIN_H

#include "cli/reduce/job.h"

/* `field` may be the job's own. If not, its times are rebased in place. */
rill_status reduce_cut_piece(const reduce_job *job, reduce_field *field, reduce_arena *arena,
                             reduce_field *piece);

/* Makes the job's field, which is the first file's, that of all n pieces. */
rill_status reduce_join(reduce_job *job, reduce_field *pieces, size_t n);

#endif
