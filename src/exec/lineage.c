#include "exec/lineage.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

/* Fields of /proc/self/stat, as proc(5) numbers them, and the kernel's PF_FORKNOEXEC. */
enum { NAME = 2, FLAGS = 9, THREADS = 20, FORKED_WITHOUT_EXEC = 0x40 };

static bool lost;
static atomic_bool parent_was_alone;

/* 0 if it is unknown. A signal handler may fork, so this neither locks nor allocates. */
static uint64_t process_field(int field) {
    char text[512] = "";
    const int saved = errno;
    const int fd = open("/proc/self/stat", O_RDONLY | O_CLOEXEC);
    /* The name may hold spaces and brackets, but nothing after it has a bracket. */
    const char *at = fd >= 0 && read(fd, text, sizeof text - 1) > 0 ? strrchr(text, ')') : NULL;
    if (fd >= 0) (void)close(fd);
    errno = saved;
    for (int i = NAME; at && i < field; i++) at = strchr(at + 1, ' ');
    uint64_t value = 0;
    while (at && *++at >= '0' && *at <= '9') value = 10 * value + (uint64_t)(*at - '0');
    return value;
}

/* A thread that is alone stays so until its fork is done. */
static void before_fork(void) {
    parent_was_alone = process_field(THREADS) == 1;
}

static void in_child(void) {
    if (!parent_was_alone) lost = true;
}

static bool holds(const struct dl_phdr_info *object, uintptr_t address) {
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *const part = &object->dlpi_phdr[i];
        if (part->p_type == PT_LOAD && address - object->dlpi_addr - part->p_vaddr < part->p_memsz)
            return true;
    }
    return false;
}

enum { NEITHER, RILL, OPENMP };

static int identify(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    (void)context;
    if (holds(object, (uintptr_t)&lost)) return RILL;
    return holds(object, (uintptr_t)omp_get_max_threads) ? OPENMP : NEITHER;
}

/* At load time, because the caller's own regions also leave a child without its threads. A fork
 * before that went unseen, and is harmless if OpenMP comes after rill in the order of loading. */
__attribute__((constructor)) static void watch_forks(void) {
    lost = dl_iterate_phdr(identify, NULL) == OPENMP && process_field(FLAGS) & FORKED_WITHOUT_EXEC;
    (void)pthread_atfork(before_fork, NULL, in_child);
}

bool rill_threads_lost(void) {
    return lost;
}
