/* How a batch function that is written by hand emits. The kernel macros have RILL_EMIT. */
#ifndef RILL_DOWNSTREAM_H
#define RILL_DOWNSTREAM_H

#include <rill/types.h>

RILL_BEGIN_DECLS

/* Where a batch function puts its output, valid during that call. There is always room for one
 * element at `next`: write it there, and then call rill_downstream_advance. */
typedef struct rill_downstream {
    char *next;
    char *end; /* of the room */
    bool open; /* false once later stages want no more, or have failed */
} rill_downstream;

/* Passes on what has been written, makes room, and returns `open`. Only that batch function
 * may call it, on its own thread. For null it returns false. */
RILL_API bool rill_downstream_flush(rill_downstream *to);

/* Emits the element of `size` bytes at `next`. Returns false once later stages want no more, which
 * is noticed within a batch. Whatever is emitted after that is dropped. */
static inline bool rill_downstream_advance(rill_downstream *to, size_t size) {
    to->next += size;
    return to->next != to->end || rill_downstream_flush(to);
}

RILL_END_DECLS

#endif
