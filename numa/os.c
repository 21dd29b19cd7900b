#include "numa/os.h"

#include "base/arith.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void rill_numa_lock(void) {
    (void)pthread_mutex_lock(&lock);
}

void rill_numa_unlock(void) {
    (void)pthread_mutex_unlock(&lock);
}

/* At load time, because the first use may itself race with a fork. */
__attribute__((constructor)) static void guard_forks(void) {
    (void)pthread_atfork(rill_numa_lock, rill_numa_unlock, rill_numa_unlock);
}

size_t rill_page_size(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

void rill_os_unmap(void *data, size_t bytes) {
    if (bytes) (void)munmap(data, bytes);
}

void *rill_os_map(size_t bytes, size_t align) {
    const bool huge = bytes >= RILL_HUGE_PAGE;
    align = rill_most(align, huge ? RILL_HUGE_PAGE : rill_page_size());
    const size_t spare = align - rill_page_size();
    char *const start =
        mmap(NULL, bytes + spare, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) return NULL;
    const size_t before = -(uintptr_t)start & (align - 1);
    rill_os_unmap(start, before);
    rill_os_unmap(start + before + bytes, spare - before);
    if (huge) (void)madvise(start + before, bytes, MADV_HUGEPAGE);
    return start + before;
}

bool rill_os_has_room(size_t bytes) {
    void *const start = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) return false;
    rill_os_unmap(start, bytes);
    return true;
}
