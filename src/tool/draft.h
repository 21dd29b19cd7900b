/* Files that appear whole or not at all. */
#ifndef RILL_TOOL_DRAFT_H
#define RILL_TOOL_DRAFT_H

#include <rill.h>

/* `write` creates, fills and closes the file `draft`, which is then synced and renamed to `path`.
 * Nothing is left after a failure, or after SIGTERM, SIGINT or SIGHUP. Where a failure's message
 * names the draft, it is made to name the path. Call it from the main thread. */
rill_status cli_write_whole(const char *path,
                            rill_status (*write)(void *context, const char *draft), void *context);

#endif
