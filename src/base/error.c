#include "base/error.h"

#include "base/arith.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local char message[RILL_MESSAGE_SIZE];
static _Thread_local bool fresh;

const char *rill_last_error(void) {
    return message;
}

const char *rill_status_name(rill_status status) {
    static const char *const names[] = {
        [RILL_OK] = "RILL_OK",
        [RILL_ERR_ARGUMENT] = "RILL_ERR_ARGUMENT",
        [RILL_ERR_TYPE] = "RILL_ERR_TYPE",
        [RILL_ERR_CONSUMED] = "RILL_ERR_CONSUMED",
        [RILL_ERR_EMPTY] = "RILL_ERR_EMPTY",
        [RILL_ERR_OVERFLOW] = "RILL_ERR_OVERFLOW",
        [RILL_ERR_NO_MEMORY] = "RILL_ERR_NO_MEMORY",
        [RILL_ERR_CALLBACK] = "RILL_ERR_CALLBACK",
        [RILL_ERR_IO] = "RILL_ERR_IO",
        [RILL_ERR_FORMAT] = "RILL_ERR_FORMAT",
        [RILL_ERR_LIMIT] = "RILL_ERR_LIMIT",
        [RILL_ERR_CAPACITY] = "RILL_ERR_CAPACITY",
        [RILL_ERR_ENDLESS] = "RILL_ERR_ENDLESS",
        [RILL_ERR_DUPLICATE_KEY] = "RILL_ERR_DUPLICATE_KEY",
    };
    return (size_t)status < RILL_LENGTH(names) ? names[status] : "an unknown status";
}

/* The cause comes last, so text that is too long, such as a garbled path, loses its middle. */
__attribute__((format(printf, 2, 0))) static void
keep_the_end(char text[RILL_MESSAGE_SIZE], const char *format, va_list arguments) {
    enum { KEPT = 1024 };
    char *whole;
    const int length = vasprintf(&whole, format, arguments);
    if (length < 0) return;
    (void)snprintf(text + KEPT, RILL_MESSAGE_SIZE - KEPT, "...%s", whole + length - KEPT);
    free(whole);
}

rill_status rill_fail(rill_status status, const char *format, ...) {
    char text[RILL_MESSAGE_SIZE] = ""; /* the old message may be one of the arguments */
    va_list arguments;
    va_start(arguments, format);
    const int length = format ? vsnprintf(text, sizeof text, format, arguments) : 0;
    va_end(arguments);
    if (length >= RILL_MESSAGE_SIZE) {
        va_start(arguments, format);
        keep_the_end(text, format, arguments);
        va_end(arguments);
    }
    memcpy(message, text, strlen(text) + 1);
    fresh = true;
    return status;
}

rill_status rill_fail_no_memory(void) {
    return rill_fail(RILL_ERR_NO_MEMORY, "out of memory");
}

void rill_error_retire(void) {
    fresh = false;
}

rill_status rill_fail_within(rill_status status, const char *format, ...) {
    char place[RILL_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    if (!fresh)
        return rill_fail(status, "%s: a callback returned %s", place, rill_status_name(status));
    return rill_fail(status, "%s: %s", place, message);
}

void rill_failure_keep(rill_failure *failure, rill_status status) {
    free(failure->message);
    failure->status = status;
    failure->message = strdup(message);
    fresh = false;
}

rill_status rill_failure_report(const rill_failure *failure) {
    if (failure->status == RILL_OK) return RILL_OK;
    /* If there was no memory for the message, the status still says what happened. */
    return rill_fail(failure->status, "%s",
                     failure->message ? failure->message : rill_status_name(failure->status));
}

void rill_failure_clear(rill_failure *failure) {
    free(failure->message);
    *failure = (rill_failure){0};
}
