#include "tool/ledger.h"

#include "tool/hash.h"

#include <stdbool.h>
#include <stdlib.h>

typedef struct cli_ledger_slot {
    uint64_t key; /* 0 if it is free */
    cli_testimony finest;
} slot;

/* Whether a client that keeps fewer decimals could report `fine` as `coarse`. */
static bool cuts_to(cli_time fine, cli_time coarse) {
    if (fine.seconds != coarse.seconds) return false;
    for (uint64_t unit = 1; unit <= 1000000000; unit *= 10)
        if (fine.nanoseconds / unit * unit == coarse.nanoseconds) return true;
    return false;
}

static slot *find(const cli_ledger *ledger, uint64_t key) {
    size_t i = (size_t)(key ^ key >> 32) & (ledger->capacity - 1);
    while (ledger->slots[i].key && ledger->slots[i].key != key)
        i = (i + 1) & (ledger->capacity - 1);
    return &ledger->slots[i];
}

static bool make_room(cli_ledger *ledger) {
    if (2 * (ledger->count + CLI_IDENTITIES) <= ledger->capacity) return true;
    cli_ledger grown = {NULL, ledger->capacity ? 2 * ledger->capacity : 8, ledger->count};
    grown.slots = calloc(grown.capacity, sizeof *grown.slots);
    if (!grown.slots) return false;
    for (size_t i = 0; i < ledger->capacity; i++)
        if (ledger->slots[i].key) *find(&grown, ledger->slots[i].key) = ledger->slots[i];
    free(ledger->slots);
    *ledger = grown;
    return true;
}

/* Times that all agree with the finest of them agree with each other, so only that one is kept. */
rill_status cli_ledger_enter(cli_ledger *ledger, size_t n, const cli_sighting *seen, size_t witness,
                             cli_testimony *other) {
    if (!make_room(ledger)) return rill_fail(RILL_ERR_NO_MEMORY, "out of memory");
    for (size_t k = 0; k < CLI_IDENTITIES; k++) {
        const uint64_t key = cli_hash(seen->identity[k], &n, sizeof n) | UINT64_C(1) << 63;
        slot *const s = find(ledger, key);
        if (s->key && cuts_to(s->finest.modified, seen->modified)) continue;
        if (s->key && !cuts_to(seen->modified, s->finest.modified)) {
            *other = s->finest;
            return RILL_ERR_FORMAT;
        }
        ledger->count += !s->key;
        *s = (slot){key, {seen->modified, witness}};
    }
    return RILL_OK;
}

void cli_ledger_free(cli_ledger *ledger) {
    free(ledger->slots);
    *ledger = (cli_ledger){0};
}
