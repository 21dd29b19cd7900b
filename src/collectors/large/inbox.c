#include "collectors/large/inbox.h"

/* A packet is followed by its columns, and then by its ticks and stretches if it has any. */
enum { HEAD = RILL_CACHE_LINE, TICK_BYTES = RILL_PACKET * sizeof(uint16_t) };

_Static_assert(sizeof(rill_packet) <= HEAD, "a packet's columns are aligned");

rill_packet *rill_packet_new(const rill_sharing *s, rill_worker *worker) {
    const size_t end = HEAD + RILL_PACKET * s->deferral.record_size;
    const size_t arrivals = TICK_BYTES + RILL_PACKET_STRETCHES * sizeof(rill_arriving_stretch);
    char *const room = rill_arena_alloc(&worker->arena, 1,
                                        s->addressing->keeps_arrivals ? end + arrivals : end, 1);
    if (!room) return NULL;
    rill_packet *const p = (void *)room;
    *p = (rill_packet){.records = {room + HEAD, RILL_PACKET, 0}};
    if (!s->addressing->keeps_arrivals) return p;
    p->ticks = (void *)(room + end);
    p->stretches = (void *)(room + end + TICK_BYTES);
    return p;
}

bool rill_packet_fill(const rill_sharing *s, rill_packet *p, rill_piece *piece) {
    const rill_deferral *const d = &s->deferral;
    const size_t at = p->records.count;
    const size_t n = rill_least(piece->count, RILL_PACKET - at);
    for (const rill_field *f = d->fields; f < d->fields + d->field_count; f++)
        rill_pick(rill_field_at(&p->records, *f, at), rill_field_at(piece->block, *f, 0), f->size,
                  piece->picks, n);
    if (p->ticks) {
        memcpy(p->ticks + at, piece->picks, n * sizeof *p->ticks);
        p->stretches[p->stretch_count++] = (rill_arriving_stretch){piece->first, at + n};
    }
    piece->picks += n;
    piece->count -= n;
    p->records.count += n;
    return p->records.count == RILL_PACKET || p->stretch_count == RILL_PACKET_STRETCHES;
}

static void close_packet(rill_inbox *box) {
    box->open->next = NULL;
    *(box->full_count++ ? &box->last_full->next : &box->first_full) = box->open;
    box->last_full = box->open;
    box->open = NULL;
}

/* Hints are relaxed, since a wrong one is harmless. */
static void leave_hint(rill_inbox *box) {
    const rill_packet *const p = box->open ? box->open : box->spare;
    atomic_store_explicit(&box->next_packet, (uintptr_t)p, memory_order_relaxed);
    if (!p) return;
    atomic_store_explicit(&box->next_record, (uint32_t)p->records.count, memory_order_relaxed);
    atomic_store_explicit(&box->next_stretch, (uint32_t)p->stretch_count, memory_order_relaxed);
}

void rill_inbox_prefetch(const rill_sharing *s, const rill_inbox *box, size_t n) {
    const rill_deferral *const d = &s->deferral;
    const uintptr_t packet = atomic_load_explicit(&box->next_packet, memory_order_relaxed);
    const size_t at = atomic_load_explicit(&box->next_record, memory_order_relaxed);
    const size_t stretch = atomic_load_explicit(&box->next_stretch, memory_order_relaxed);
    if (!packet) return;
    n = rill_least(n, RILL_PACKET - at);
    rill_fetch_to_write(packet, 1);
    for (const rill_field *f = d->fields; f < d->fields + d->field_count; f++)
        rill_fetch_to_write(packet + HEAD + RILL_PACKET * (size_t)f->before + at * f->size,
                            n * f->size);
    if (!s->addressing->keeps_arrivals) return;
    const uintptr_t ticks = packet + HEAD + RILL_PACKET * d->record_size;
    rill_fetch_to_write(ticks + at * sizeof(uint16_t), n * sizeof(uint16_t));
    rill_fetch_to_write(ticks + TICK_BYTES + stretch * sizeof(rill_arriving_stretch),
                        sizeof(rill_arriving_stretch));
}

rill_status rill_inbox_add(const rill_sharing *s, rill_inbox *box, rill_piece piece,
                           rill_worker *worker) {
    while (piece.count) {
        if (!box->open && box->spare) {
            box->open = box->spare;
            box->spare = box->spare->next;
        }
        if (!box->open && !(box->open = rill_packet_new(s, worker))) return RILL_ERR_NO_MEMORY;
        if (rill_packet_fill(s, box->open, &piece)) close_packet(box);
    }
    leave_hint(box);
    return RILL_OK;
}

rill_packet *rill_inbox_take(rill_inbox *box, bool all) {
    if (all && box->open) close_packet(box);
    rill_packet *const list = box->first_full;
    box->first_full = box->last_full = NULL;
    box->out_count += box->full_count;
    box->full_count = 0;
    return list;
}

void rill_inbox_give_back(rill_inbox *box, rill_packet *list) {
    while (list) {
        rill_packet *const p = list;
        list = p->next;
        rill_packet_empty(p);
        p->next = box->spare;
        box->spare = p;
        box->out_count--;
    }
}
