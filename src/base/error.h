/* The calling thread's message. Whatever fails sets it, through rill_fail, and returns a status. */
#ifndef RILL_BASE_ERROR_H
#define RILL_BASE_ERROR_H

#include <rill/status.h>

/* Room for the longest path and a cause. */
#define RILL_MESSAGE_SIZE 5120

rill_status rill_fail_no_memory(void);

/* Marks the present message as old, so that it is not taken for the cause of a callback that
 * returns a failure without calling rill_fail. */
void rill_error_retire(void);

/* Puts "<format>: " before the cause of the failure `status`, and returns `status`. */
rill_status rill_fail_within(rill_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* A failure set aside, to be reported later or on another thread. Zeroed, it holds none. */
typedef struct rill_failure {
    rill_status status;
    char *message;
} rill_failure;

/* Replaces what `failure` holds by `status` and the calling thread's message. */
void rill_failure_keep(rill_failure *failure, rill_status status);

/* Makes the failure, if any, the calling thread's latest, and returns its status. */
rill_status rill_failure_report(const rill_failure *failure);

void rill_failure_clear(rill_failure *failure);

#endif
