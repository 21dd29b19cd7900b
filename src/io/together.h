/* What librill exports for librill-mpi alone. It is no part of the API. */
#ifndef RILL_IO_TOGETHER_H
#define RILL_IO_TOGETHER_H

#include <rill/partial.h>

/* As rill_partial_finish, but `agree` has the last word, and *out is written only if it succeeds.
 */
RILL_API rill_status rill_private_finish_together(rill_partial *partial, void *out, size_t size,
                                                  rill_status (*agree)(const void *team,
                                                                       rill_status own),
                                                  const void *team);

#endif
