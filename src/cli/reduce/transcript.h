/* Fields as portable text, for other ranks and for the label of a part. Each function both writes
 * and reads, so the two cannot differ. */
#ifndef RILL_CLI_REDUCE_TRANSCRIPT_H
#define RILL_CLI_REDUCE_TRANSCRIPT_H

#include "cli/reduce/field.h"

#include <stdio.h>

typedef struct reduce_transcript {
    FILE *out;      /* null to read, */
    const char *at; /* from this string, */
    reduce_arena *arena;
    bool damaged; /* after which all reads give 0 */
} reduce_transcript;

/* A number above `most` is damage. */
void reduce_transcribe_number(reduce_transcript *c, uint64_t *number, uint64_t most);
void reduce_transcribe_flag(reduce_transcript *c, bool *flag);

/* One that is to be read starts zeroed. */
void reduce_transcribe_field(reduce_transcript *c, reduce_field *field);

#endif
