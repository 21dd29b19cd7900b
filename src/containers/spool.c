#include "containers/spool.h"

#include "base/arith.h"
#include "base/error.h"
#include "base/memory.h"

#include <string.h>

enum {
    MUCH_PUSHED = 1 << 20, /* bytes */
    MOST_PUSHED = 1 << 30
};

static bool grow(rill_spool *spool, size_t needed) {
    const size_t capacity = rill_most(needed, 2 * spool->capacity);
    size_t positions = spool->capacity;
    if (spool->keeps_positions &&
        !rill_reserve(&spool->positions, &positions, capacity, sizeof *spool->positions))
        return false;
    char *const data = rill_malloc_aligned(capacity, spool->type.size, spool->type.align);
    if (!data) return false;
    if (spool->count) memcpy(data, spool->data, spool->count * spool->type.size);
    free(spool->data);
    spool->data = data;
    spool->capacity = capacity;
    return true;
}

rill_status rill_spool_add(rill_spool *spool, const rill_batch *batch) {
    const size_t needed = spool->count + batch->count;
    if (!batch->count) return RILL_OK;
    if (needed > spool->capacity && !grow(spool, needed)) return RILL_ERR_NO_MEMORY;
    const size_t size = spool->type.size;
    memcpy(spool->data + spool->count * size, batch->data, batch->count * size);
    for (size_t i = 0; spool->keeps_positions && i < batch->count; i++)
        spool->positions[spool->count + i] = rill_batch_position(batch, i);
    spool->count = needed;
    return RILL_OK;
}

void rill_spool_free(rill_spool *spool) {
    free(spool->data);
    free(spool->positions);
    *spool = (rill_spool){.type = spool->type, .keeps_positions = spool->keeps_positions};
}

rill_status rill_spool_pushed(rill_chain *chain, rill_spool *spool, const rill_batch *batch) {
    const size_t bytes = spool->count * spool->type.size;
    if (bytes > MUCH_PUSHED) chain->most = 1;
    if (bytes > MOST_PUSHED && chain->gradual)
        return rill_fail(RILL_ERR_LIMIT,
                         "one element gave over %d bytes to a stream that is pulled", MOST_PUSHED);
    return rill_spool_add(spool, batch);
}
