/* A line of progress on standard error, if that is a terminal. */
#ifndef RILL_TOOL_PROGRESS_H
#define RILL_TOOL_PROGRESS_H

#include <rill.h>

typedef struct cli_progress {
    int width; /* of what is on the screen */
} cli_progress;

/* `progress` must stay in place until the stream has run. */
void cli_progress_watch(cli_progress *progress, rill_stream *s);

void cli_progress_erase(cli_progress *progress);

#endif
