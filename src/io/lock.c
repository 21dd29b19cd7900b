/* The one lock for libhdf5, and for libnetcdf, which calls it. */
#include <rill/dataset.h>

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void rill_lock_formats(void) {
    (void)pthread_mutex_lock(&lock);
}

void rill_unlock_formats(void) {
    (void)pthread_mutex_unlock(&lock);
}

/* A fork waits until no thread is inside those libraries. */
__attribute__((constructor)) static void guard_forks(void) {
    (void)pthread_atfork(rill_lock_formats, rill_unlock_formats, rill_unlock_formats);
}
