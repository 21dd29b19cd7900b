/* Forking, with a limit on how long the child may hang. */
#ifndef RILL_TESTS_HOSTS_CHILD_H
#define RILL_TESTS_HOSTS_CHILD_H

#include <stdbool.h>
#include <sys/types.h>

pid_t start_child(bool (*body)(void));

/* Waits for it, and returns whether its body returned true. */
bool child_succeeds(pid_t child);

/* Whether the body succeeds in a child that is forked while another thread holds a lock. */
bool succeeds_beside_lock(bool (*body)(void), void (*lock)(void), void (*unlock)(void));

#endif
