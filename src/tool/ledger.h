/* The time at which each file has been seen so far, by any number of parts or ranks. */
#ifndef RILL_TOOL_LEDGER_H
#define RILL_TOOL_LEDGER_H

#include "tool/sighting.h"

#include <stddef.h>

typedef struct cli_testimony {
    cli_time modified;
    size_t witness; /* the number of a part or rank */
} cli_testimony;

/* Zeroed, it is empty. */
typedef struct cli_ledger {
    struct cli_ledger_slot *slots;
    size_t capacity;
    size_t count;
} cli_ledger;

/* Enters a sighting of the job's n-th file. RILL_ERR_FORMAT, without a message, if that was seen at
 * another time, which *other then tells. */
rill_status cli_ledger_enter(cli_ledger *ledger, size_t n, const cli_sighting *seen, size_t witness,
                             cli_testimony *other);

void cli_ledger_free(cli_ledger *ledger);

#endif
