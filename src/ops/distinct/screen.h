/* A screen is one worker's part in reading the input. It drops the repeats that it can see for
 * itself, and puts the other elements in lots for the sieve. */
#ifndef RILL_OPS_DISTINCT_SCREEN_H
#define RILL_OPS_DISTINCT_SCREEN_H

#include "ops/distinct/recent.h"
#include "ops/distinct/sieve.h"

/* What all screens share. Only `waiting` changes during a round. */
typedef struct rill_intake {
    rill_sieve sieve;
    bool lends;               /* the input is a bare array, so lots may refer to it */
    size_t lot_limit;         /* in elements, like the next two */
    uint64_t quota;           /* how many should wait for the sieve */
    _Atomic uint64_t waiting; /* how many do, but for each screen's latest lot */
} rill_intake;

typedef struct rill_screen {
    rill_intake *intake;
    rill_worker *worker;
    rill_recent recent;
    uint32_t rest;        /* batches to go before it looks for repeats again */
    rill_hash_index seen; /* every key since the round overflowed */
    rill_lot *lots;       /* the latest first */
    uint64_t serial;
    uint64_t origin;   /* of its latest run */
    size_t in_run;     /* the elements that it has put in lots in that run */
    size_t run_before; /* and in the one before */
} rill_screen;

/* A screen in the worker's arena, or null. */
rill_screen *rill_screen_new(rill_intake *intake, rill_worker *worker);

rill_status rill_screen_add(rill_screen *s, const rill_batch *batch);

/* Ends its round, and returns a list of its lots, which are then the caller's. After this it holds
 * nothing to free. */
rill_lot *rill_screen_hand_in(rill_screen *s);

#endif
