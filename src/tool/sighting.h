/* Which file a process found at a path, and when that was last modified. docs/cluster.md has the
 * rule that tells one file from its copies. */
#ifndef RILL_TOOL_SIGHTING_H
#define RILL_TOOL_SIGHTING_H

#include <rill/status.h>

#include <stdint.h>

/* A place outlasts a file that is replaced, and an inode one that is renamed. */
enum { CLI_BY_PLACE, CLI_BY_INODE, CLI_IDENTITIES };

typedef struct cli_time {
    int64_t seconds;
    uint64_t nanoseconds;
} cli_time;

typedef struct cli_sighting {
    uint64_t identity[CLI_IDENTITIES]; /* hashes: either one, if equal, means the same file */
    cli_time modified;
} cli_sighting;

rill_status cli_sight(const char *path, cli_sighting *out);

#endif
