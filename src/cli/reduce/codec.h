/* Fields as portable text, for other ranks and for the label of a part. Each function both writes
 * and reads, so the two cannot differ. */
#ifndef RILL_CLI_REDUCE_CODEC_H
#define RILL_CLI_REDUCE_CODEC_H

#include "cli/reduce/field.h"

#include <stdio.h>

typedef struct reduce_codec {
    FILE *out;      /* null to read, */
    const char *at; /* from this string, */
    reduce_pool *pool;
    bool damaged; /* after which all reads give 0 */
} reduce_codec;

/* A number above `most` is damage. */
void reduce_code_number(reduce_codec *c, uint64_t *number, uint64_t most);
void reduce_code_flag(reduce_codec *c, bool *flag);

/* One that is to be read starts zeroed. */
void reduce_code_field(reduce_codec *c, reduce_field *field);

#endif
