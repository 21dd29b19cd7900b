/* Enough to notice that a file has been rewritten. It is all here, as the formats need it too. */
#ifndef RILL_IO_STAMP_H
#define RILL_IO_STAMP_H

#include <rill/status.h>

#include <inttypes.h>
#include <time.h>

typedef struct rill_stamp {
    uint64_t size;
    struct timespec modified;
} rill_stamp;

/* The message reads on from the file's name. */
static inline rill_status rill_stamp_check(const rill_stamp *then, const rill_stamp *now) {
    if (now->size != then->size)
        return rill_fail(RILL_ERR_IO,
                         "%s from %" PRIu64 " to %" PRIu64 " bytes while it was being read",
                         now->size < then->size ? "shrank" : "grew", then->size, now->size);
    if (now->modified.tv_sec != then->modified.tv_sec ||
        now->modified.tv_nsec != then->modified.tv_nsec)
        return rill_fail(RILL_ERR_IO, "changed while it was being read");
    return RILL_OK;
}

#endif
