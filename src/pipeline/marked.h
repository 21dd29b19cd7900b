/* What librill exports so that librill-mpi can refuse a team's stream. It is no part of the API. */
#ifndef RILL_PIPELINE_MARKED_H
#define RILL_PIPELINE_MARKED_H

#include <rill/stream.h>

/* Whether rill_team governs the handle, which may have failed. False for null. */
RILL_API bool rill_private_is_team(const rill_stream *s);

#endif
