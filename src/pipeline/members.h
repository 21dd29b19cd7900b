/* What is known of the members of records that rill has made itself. A rill_type has only their
 * size and alignment, which would let a collector take an integer's bits for a double. */
#ifndef RILL_PIPELINE_MEMBERS_H
#define RILL_PIPELINE_MEMBERS_H

#include <rill/types.h>

/* How a collector reads a record. */
typedef enum rill_record_use {
    RILL_AS_DOUBLES = 1 << 0,
    RILL_AS_DEPOSIT = 1 << 1 /* a cell's number, and then doubles */
} rill_record_use;

/* It is zeroed for numbers, and for the caller's own records, which are taken at their word. */
typedef struct rill_members {
    uint64_t spelling; /* for messages: the first 16 signs of a prefix notation, lowest first */
    uint32_t unfit;    /* the uses that would misread them */
} rill_members;

rill_members rill_members_of_pair(rill_type first, rill_members in_first, rill_type second,
                                  rill_members in_second);
rill_members rill_members_of_window(rill_type item, rill_members in_item);

/* Of a stream whose records are of one kind or the other. */
rill_members rill_members_of_either(rill_members a, rill_members b);

/* Fails with RILL_ERR_TYPE and "<who> takes ..." if that use would misread them. */
rill_status rill_members_expect(const char *who, rill_record_use use, rill_members members);

#endif
