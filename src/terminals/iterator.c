/* An iterator is a piece that is never split. Its own struct is never defined. */
#include "terminals/pulled.h"

#include <string.h>

rill_status rill_to_iterator(rill_stream *s, rill_iterator **out) {
    rill_spliterator *sp = NULL;
    const rill_status status = rill_piece_open(s, "to_iterator", true, out ? &sp : NULL);
    if (out) *out = (rill_iterator *)sp;
    return status;
}

rill_status rill_iterator_next(rill_iterator *it, void *out, size_t size, bool *found) {
    rill_spliterator *const sp = (rill_spliterator *)it;
    if (found) *found = false;
    if (!sp || !out || !found)
        return rill_fail(RILL_ERR_ARGUMENT, "the iterator or a result's address is null");
    if (size != sp->spool.type.size)
        return rill_fail(RILL_ERR_TYPE, "an element has %zu bytes but the result has %zu",
                         sp->spool.type.size, size);
    rill_batch one;
    const rill_status status = rill_piece_take(sp, 1, &one);
    if (one.count) memcpy(out, one.data, size);
    *found = one.count;
    return status;
}

rill_status rill_iterator_next_batch(rill_iterator *it, rill_batch *out) {
    return rill_spliterator_try_advance((rill_spliterator *)it, out);
}

void rill_iterator_free(rill_iterator *it) {
    rill_spliterator_free((rill_spliterator *)it);
}
