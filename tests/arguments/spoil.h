/* A row is a valid call whose arguments pass through the functions below. Each of those knows some
 * bad values. The row runs once for each bad value of each argument, and last with none. It must
 * give that value's status and message, write no result, and consume its streams. */
#ifndef RILL_TESTS_ARGUMENTS_SPOIL_H
#define RILL_TESTS_ARGUMENTS_SPOIL_H

#include "tests/support/harness.h"

/* Where results go. All is freed and zeroed after each call. */
typedef struct results {
    double f64;
    int64_t i64;
    uint64_t u64;
    bool yes;
    char *text;
    rill_array array;
    rill_groups groups;
    rill_histogram histogram;
    rill_ranking ranking;
    rill_node *node;
    rill_iterator *iterator;
    rill_spliterator *piece;
    rill_partial *partial;
    union {
        rill_i128 i128;
        rill_summary summary;
        rill_pair_summary pairs;
        rill_batch batch;
        rill_slice slice;
        rill_slice_range range;
        rill_topology topology;
        rill_domain_info domain;
        rill_memory_info memory;
        rill_run_statistics run;
        rill_tally tally;
        double f64s[4];
        uint64_t u64s[64];
    };
} results;

extern results got;

/* One argument's bad value, if it is this trial's turn for one of the n. Otherwise -1. */
typedef struct fault {
    rill_status status; /* RILL_OK if the value must make no difference */
    const char *words;  /* the message has one of these, which '|' separates */
} fault;
int spoil(const fault *faults, size_t n);
#define SPOIL(...) \
    spoil((const fault[]){__VA_ARGS__}, sizeof((const fault[]){__VA_ARGS__}) / sizeof(fault))
#define OR_BAD(good, bad, status, words) (SPOIL({RILL_ERR_##status, words}) < 0 ? (good) : (bad))

extern const double values[4];

rill_stream *stream(rill_stream good);   /* null, consumed or failed */
rill_stream *doubles(void);              /* the same, of `values` */
rill_stream *strictly(rill_stream good); /* also a stream of odd records */
rill_stream *numbers(void);              /* the same, of `values` */
rill_stream *integers(void);             /* likewise, of 0 to 3 */
rill_stream *pairs(void);                /* likewise, of rill_pair */

const void *sized(const void *good);    /* null, or with a wrong or a later struct_size */
const void *options(const void *good);  /* the same, but never null */
const void *kernel(const void *good);   /* null, of a wrong size, or lacking something */
const void *optional(const void *good); /* the same, but never null */
rill_type type(rill_type good);         /* zeroed, absurd or huge */
size_t size(size_t good);               /* of a result: 0 or huge */

#define NEEDED(pointer) OR_BAD(pointer, NULL, ARGUMENT, "null")
#define OUT(member) NEEDED(&got.member)
#define RESULT(member) OUT(member), size(sizeof got.member)
#define NOT_HUGE(n) OR_BAD(n, SIZE_MAX, LIMIT, "limit|memory|2^63|1000000")
#define POSITIVE(n) OR_BAD(n, 0, ARGUMENT, "0|no |at least")
#define COUNT(n) POSITIVE(NOT_HUGE(n))

/* What a call returns becomes a status: a stream is run, and a gatherer is given one. */
rill_status of_status(rill_status status);
rill_status of_source(rill_stream s);
rill_status of_step(rill_stream *s);
rill_status of_gatherer(rill_gatherer *g);
#define STATUS_OF(call)                 \
    _Generic((call), rill_stream        \
             : of_source, rill_stream * \
             : of_step, rill_gatherer * \
             : of_gatherer, default     \
             : of_status)(call)

bool next_trial(bool first);
void judge(rill_status status, fault otherwise, const char *file, int line);

/* The call gives `status` and those words unless an argument is spoiled. */
#define GIVES(call, status, words)                               \
    for (bool go = next_trial(true); go; go = next_trial(false)) \
    judge(STATUS_OF(call), (fault){status, words}, __FILE__, __LINE__)
#define ROW(call) GIVES(call, RILL_OK, "")
#define BAD(call, status, words) GIVES(call, RILL_ERR_##status, words)

/* The first n of `values`, and n numbers of cells from 1 to 4. */
#define SECTION(n)    \
    (&(rill_section){ \
        .struct_size = sizeof(rill_section), values, RILL_TYPE_INIT(double), 1, {n}, {8}})
#define CELLS(n)                                          \
    (&(rill_section){.struct_size = sizeof(rill_section), \
                     (const int32_t[]){4, 1, 2, 1},       \
                     RILL_TYPE_INIT(int32_t),             \
                     1,                                   \
                     {n},                                 \
                     {4}})

/* A stream for a row that fails anyway. */
rill_stream *plain(rill_stream s);
#define PLAIN plain(rill_of_f64(values, 4))

#endif
