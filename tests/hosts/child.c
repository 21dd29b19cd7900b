#include "tests/hosts/child.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SECONDS_TO_HANG = 30 };

pid_t start_child(bool (*body)(void)) {
    const pid_t child = fork();
    if (child != 0) return child;
    (void)alarm(SECONDS_TO_HANG);
    _exit(!body());
}

bool child_succeeds(pid_t child) {
    int status = -1;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

typedef struct holder {
    void (*lock)(void);
    void (*unlock)(void);
    atomic_bool holding;
    atomic_bool forked;
} holder;

static void *hold(void *context) {
    holder *const h = context;
    h->lock();
    h->holding = true;
    (void)usleep(30000);
    h->unlock();
    /* A thread that ends takes a sanitizer's locks, which no fork handler guards. */
    while (!h->forked) (void)usleep(100);
    return NULL;
}

bool succeeds_beside_lock(bool (*body)(void), void (*lock)(void), void (*unlock)(void)) {
    holder h = {.lock = lock, .unlock = unlock};
    pthread_t thread;
    if (pthread_create(&thread, NULL, hold, &h) != 0) return false;
    while (!h.holding) (void)usleep(100);
    const pid_t child = start_child(body);
    h.forked = true;
    return pthread_join(thread, NULL) == 0 && child_succeeds(child);
}
