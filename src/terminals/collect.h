#ifndef RILL_TERMINALS_COLLECT_H
#define RILL_TERMINALS_COLLECT_H

#include "exec/consume.h"

/* As rill_collect, for a terminal whose result does not simply stay in *out. The outputs say where
 * the collector writes, and what that is then added to. */
rill_status rill_collect_to(rill_stream *s, rill_collector *c, void *out, size_t size,
                            const rill_outputs *outputs);

#endif
