/* Notes whether a stream of floats has infinities, and leaves it as it is. */
#ifndef RILL_TOOL_INFINITIES_H
#define RILL_TOOL_INFINITIES_H

#include "tool/interval.h"

#include <stdatomic.h>

typedef struct cli_infinities {
    const cli_interval *within; /* only those count, unless it is null */
    atomic_bool seen;
} cli_infinities;

/* `watch` must stay in place until the stream has run. */
void cli_infinities_watch(cli_infinities *watch, rill_stream *s);

#endif
