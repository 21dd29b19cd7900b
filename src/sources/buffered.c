#include "sources/buffered.h"

rill_status rill_buffered_open(rill_reader *reader) {
    const rill_type type = reader->source->type;
    void *const buffer =
        rill_arena_alloc(&reader->worker->arena, reader->capacity, type.size, type.align);
    ((rill_buffered_reader *)reader)->buffer = buffer;
    return buffer ? RILL_OK : RILL_ERR_NO_MEMORY;
}
