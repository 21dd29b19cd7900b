/* The tiles of chunked excerpts that are in memory. Workers share them, so that each is decoded
 * once, and decode them outside the shelf's lock. A tile goes once all of it has been read. */
#ifndef RILL_IO_SHELF_H
#define RILL_IO_SHELF_H

#include "base/error.h"
#include "io/excerpt.h"

#include <pthread.h>

typedef struct rill_shelved {
    const rill_excerpt *excerpt;
    rill_block box;
    uint8_t *data; /* in C order, with the unpacker's slack */
    /* The rest is the shelf's. */
    size_t room;
    uint64_t claimed; /* elements that workers have begun to load */
    uint64_t loaded;
    uint64_t unread;
    uint32_t users;
    rill_failure failure;
    struct rill_shelved *next;
} rill_shelved;

typedef struct rill_shelf {
    pthread_mutex_t lock;
    pthread_cond_t news;
    rill_shelved *tiles; /* the newest first */
    size_t borrowers;    /* all that there have been */
} rill_shelf;

/* One worker's side. It starts zeroed but for its shelf. */
typedef struct rill_borrower {
    rill_shelf *shelf;
    rill_shelved *tile;
    uint64_t read; /* of that tile, which the worker counts */
    /* The rest is the shelf's. */
    rill_shelved *spare;
    const rill_excerpt *excerpt; /* that `handle` reads */
    void *handle;
    uint8_t *patch;
    size_t patch_room;
    bool counted;
} rill_borrower;

/* Null if there is no memory. */
rill_shelf *rill_shelf_new(void);

/* Harmless on null. */
void rill_shelf_free(rill_shelf *shelf);

/* Trades the worker's tile for the one that holds an index of the excerpt, whose file `fd` is. */
rill_status rill_shelf_borrow(rill_borrower *b, const rill_excerpt *excerpt, int fd,
                              uint64_t index);

/* Before the worker closes its file. */
void rill_shelf_leave_file(rill_borrower *b);

/* After it has left its last. */
void rill_borrower_free(rill_borrower *b);

#endif
