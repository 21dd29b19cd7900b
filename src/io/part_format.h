/* The envelope of a saved state, as docs/part-format.md describes it. */
#ifndef RILL_IO_PART_FORMAT_H
#define RILL_IO_PART_FORMAT_H

#include "pipeline/pipeline.h"
#include "saved/codec.h"

#include <rill/partial.h>

/* In bytes. The prefix is the magic, the version and the length. */
enum { RILL_PART_LENGTH_AT = 16, RILL_PART_PREFIX = 24 };

typedef struct rill_part_head {
    rill_shard_info shard;
    rill_type type;
    uint64_t counters[RILL_PARTIAL_COUNTERS];
    const char *label; /* not terminated */
    size_t label_length;
} rill_part_head;

/* The state is written between these two. */
void rill_part_begin(rill_encoder *e, const rill_part_head *head);
void rill_part_end(rill_encoder *e);

/* In place of rill_part_end, for a part that has gone to an outlet: the two fields, as they are to
 * be stored, from the checksum and the size of what went. A checksum starts at 0. */
typedef struct rill_part_seal {
    uint64_t length;
    uint32_t checksum;
} rill_part_seal;
uint32_t rill_part_checksum(uint32_t so_far, const uint8_t *bytes, size_t n);
rill_part_seal rill_part_seal_of(uint32_t checksum, uint64_t size);

/* Checks the first bytes of a part against its whole size, before the rest is read. Messages here
 * and below continue a sentence that starts with the part's name. */
rill_status rill_part_check_prefix(const uint8_t *bytes, size_t available, uint64_t size);

/* Checks a whole part, and leaves `state` on its state. The label points into the bytes. */
rill_status rill_part_open(const uint8_t *bytes, size_t size, rill_part_head *head,
                           rill_decoder *state);

/* Reads what rill_part_begin wrote, and passes over the prefix. */
rill_status rill_part_get_head(rill_decoder *state, rill_part_head *head);

#endif
