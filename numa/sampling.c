#include "numa/sampling.h"

#include "base/arith.h"
#include "base/clock.h"
#include "numa/arrays.h"
#include "numa/machine.h"
#include "numa/os.h"

#include <string.h>

/* A remembered survey serves while a few witness pages stay where they were. Those can miss a small
 * change, so it also wears out. Asking them is a system call, so their word holds for a while. */
enum { REMEMBERED = 16, WITNESSES = 16, USES = 64, TRUSTED_NANOSECONDS = 10000000 };

typedef struct memo {
    uintptr_t address;
    uint64_t bytes;
    int32_t witnesses[WITNESSES];
    uint32_t uses_left;
    uint64_t trusted_until;
    rill_layout layout; /* in bytes */
} memo;

/* Under the lock. */
static memo memos[REMEMBERED];
static size_t next_victim;

void rill_layout_forget(void) {
    rill_numa_lock();
    for (size_t i = 0; i < REMEMBERED; i++) memos[i].trusted_until = memos[i].uses_left = 0;
    rill_numa_unlock();
}

/* An item belongs where its first byte is. */
static rill_status to_items(rill_layout *out, const rill_layout *bytes, size_t stride) {
    rill_status status = RILL_OK;
    for (size_t i = 0; status == RILL_OK && i < bytes->count; i++)
        status = rill_layout_add(out, rill_divide_up(bytes->stretches[i].end, stride),
                                 bytes->stretches[i].domain);
    return status;
}

static memo *find(const memo *wanted) {
    for (size_t i = 0; i < REMEMBERED; i++)
        if (memos[i].address == wanted->address && memos[i].bytes == wanted->bytes)
            return &memos[i];
    return NULL;
}

/* These two leave *out empty if nothing valid is remembered. */
static rill_status recall_trusted(rill_layout *out, const memo *wanted, size_t stride,
                                  uint64_t time) {
    rill_numa_lock();
    const memo *const m = find(wanted);
    const rill_status status =
        m && time < m->trusted_until ? to_items(out, &m->layout, stride) : RILL_OK;
    rill_numa_unlock();
    return status;
}

static rill_status recall(rill_layout *out, const memo *now, size_t stride) {
    rill_status status = RILL_OK;
    rill_numa_lock();
    memo *const m = find(now);
    if (m && m->uses_left > 0 && memcmp(m->witnesses, now->witnesses, sizeof m->witnesses) == 0) {
        m->uses_left--;
        m->trusted_until = now->trusted_until;
        status = to_items(out, &m->layout, stride);
    }
    rill_numa_unlock();
    return status;
}

/* Takes the survey, and leaves the one that it replaces. */
static void remember(memo *fresh) {
    rill_numa_lock();
    memo *slot = find(fresh);
    if (!slot) slot = &memos[next_victim++ % REMEMBERED];
    const memo old = *slot;
    *slot = *fresh;
    *fresh = old;
    rill_numa_unlock();
}

rill_status rill_layout_through(rill_locator *locate, rill_layout *out, uintptr_t address,
                                size_t stride, uint64_t count, uint64_t time) {
    memo now = {.address = address,
                .bytes = stride * count,
                .uses_left = USES,
                .trusted_until = time + TRUSTED_NANOSECONDS};
    rill_status status = recall_trusted(out, &now, stride, time);
    if (status != RILL_OK || out->count > 0) return status;
    uintptr_t pages[WITNESSES];
    for (size_t i = 0; i < WITNESSES; i++)
        pages[i] = address + (now.bytes - 1) / (WITNESSES - 1) * i;
    locate(pages, WITNESSES, now.witnesses);
    status = recall(out, &now, stride);
    if (status != RILL_OK || out->count > 0) return status;
    status = rill_survey(locate, &now.layout, address, now.bytes);
    if (status == RILL_OK) status = to_items(out, &now.layout, stride);
    if (status == RILL_OK) remember(&now);
    rill_layout_free(&now.layout);
    return status;
}

rill_status rill_layout_sample(rill_layout *out, uintptr_t address, size_t stride, uint64_t count) {
    *out = (rill_layout){0};
    if (rill_the_machine()->domain_count == 1) return rill_layout_add(out, count, 0);
    const uint64_t bytes = rill_mul_saturating(stride, count);
    if (bytes < RILL_HUGE_PAGE || rill_add_saturating(address, bytes) > INT64_MAX)
        return rill_layout_add(out, count, RILL_NO_DOMAIN);
    const rill_status status =
        rill_layout_through(rill_the_locator(), out, address, stride, count, rill_now());
    if (status != RILL_OK) rill_layout_free(out);
    return status;
}
