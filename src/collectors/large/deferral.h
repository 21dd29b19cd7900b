/* Adding elements to their states later, and on another worker.
 *
 * The caller's kernels run at once, since they may fail, or read what lasts only as long as the
 * batch. What they pass to rill's own collectors is recorded in columns, and played back. */
#ifndef RILL_COLLECTORS_LARGE_DEFERRAL_H
#define RILL_COLLECTORS_LARGE_DEFERRAL_H

#include "collectors/group/table.h"

enum { RILL_MOST_TERMS = 8 };

/* A buffer for n records has a column n * before bytes from its start. n is a multiple of 64. */
typedef struct rill_field {
    uint16_t size;
    uint16_t before;
} rill_field;

typedef struct rill_term {
    rill_branch to;
    rill_field value;   /* of size 0 if the collector only counts */
    rill_field present; /* a byte, if the branch is filtered */
} rill_term;

typedef struct rill_deferral {
    size_t record_size; /* 0 if these elements cannot wait */
    size_t term_count;
    size_t field_count;
    rill_term terms[RILL_MOST_TERMS];
    rill_field fields[1 + 2 * RILL_MOST_TERMS]; /* those that are not empty; the key is the first */
} rill_deferral;

typedef struct rill_records {
    char *columns; /* aligned to a cache line, with RILL_ARENA_SLACK to spare */
    size_t capacity;
    size_t count;
} rill_records;

static inline char *rill_field_at(const rill_records *r, rill_field field, size_t i) {
    return r->columns + r->capacity * field.before + i * field.size;
}

void rill_deferral_plan(rill_deferral *d, const rill_group_form *form);

/* Appends a record for each element of the batch, on success. There must be room. */
rill_status rill_defer(const rill_deferral *d, const rill_slots *slots, const void *keys,
                       const rill_batch *batch, rill_records *to, rill_worker *worker);

/* Adds record i to the state in slot ids[i], for up to RILL_BATCH_MAX records. */
rill_status rill_play_back(const rill_deferral *d, const rill_slots *slots, void *array,
                           const uint32_t *ids, const rill_records *from, rill_worker *worker);

#endif
