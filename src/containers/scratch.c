#include "containers/scratch.h"

#include "base/arith.h"

enum { SMALLEST = 1024 };

rill_scratch *rill_scratch_borrow(rill_worker *worker, size_t count, rill_type type) {
    const size_t bytes = rill_most(count * type.size, SMALLEST);
    for (rill_scratch **link = &worker->spare; *link; link = &(*link)->next) {
        rill_scratch *const spare = *link;
        if (spare->bytes < bytes || ((uintptr_t)spare->data & (type.align - 1))) continue;
        *link = spare->next;
        return spare;
    }
    /* Powers of two, so that growing requests leave little behind. */
    const size_t room = (size_t)2 << rill_floor_log2(bytes - 1);
    rill_scratch *const fresh = rill_arena_alloc(&worker->arena, 1, sizeof *fresh, 1);
    void *const data = fresh ? rill_arena_alloc(&worker->arena, room, 1, type.align) : NULL;
    if (!data) return NULL;
    *fresh = (rill_scratch){data, room, NULL};
    return fresh;
}

void rill_scratch_return(rill_worker *worker, rill_scratch *scratch) {
    if (!scratch) return;
    scratch->next = worker->spare;
    worker->spare = scratch;
}
