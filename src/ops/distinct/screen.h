/* A screen is one worker's part in reading the input. It drops the repeats that it can see for
 * itself, and holds the other elements as candidates for the sieve. */
#ifndef RILL_OPS_DISTINCT_SCREEN_H
#define RILL_OPS_DISTINCT_SCREEN_H

#include "ops/distinct/recent.h"
#include "ops/distinct/sieve.h"

/* What all screens share. Only `waiting` changes during a round. */
typedef struct rill_intake {
    rill_sieve sieve;
    bool lends;               /* the input is a bare array, so candidates may stay in it */
    size_t step;              /* the most elements to take at a time */
    uint64_t quota;           /* how many should wait for the sieve */
    _Atomic uint64_t waiting; /* how many do, but for a few in each screen */
} rill_intake;

typedef struct rill_screen {
    rill_intake *intake;
    rill_worker *worker;
    uint64_t origin; /* of its latest run */
    rill_recent recent;
    uint32_t rest;        /* batches to go before it looks for repeats again */
    rill_hash_index seen; /* every key since too many began to wait */
    rill_candidates *candidates;
    size_t count;
    size_t capacity;
    uint64_t held;      /* the elements in them, */
    uint64_t uncounted; /* and those of these that `waiting` leaves out */
    rill_arena store;   /* of copies */
    char *next_element; /* where the next copies go */
    char *next_key;
    size_t room;
} rill_screen;

/* A screen in the worker's arena, or null. */
rill_screen *rill_screen_new(rill_intake *intake, rill_worker *worker);

rill_status rill_screen_add(rill_screen *s, const rill_batch *batch);

/* Drops its candidates, and frees all that is not in the worker's arena. It can be used again. */
void rill_screen_clear(rill_screen *s);

#endif
