/* What a command prints: the hash of its results, and the time that it reports. */
#ifndef RILL_STUDY_SCALE_LISTENER_H
#define RILL_STUDY_SCALE_LISTENER_H

#include <regex.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A longer line is not searched, since a search can take the square of its length. */
enum { SCALE_LINE_BYTES = 4096, SCALE_TAIL_BYTES = 1024 };

/* A line ends at LF, CR or both. */
typedef struct scale_line {
    char text[SCALE_LINE_BYTES + 1];
    size_t length; /* may be more than `text` holds */
    char ending;   /* of the line before */
    bool timed;    /* whether that one gave a time */
} scale_line;

typedef struct scale_listener {
    const regex_t *pattern; /* borrowed, or null */
    uint64_t hash;
    uint64_t hash_before_line;
    uint64_t bytes;              /* of standard output */
    char tail[SCALE_TAIL_BYTES]; /* a ring of the last of them */
    scale_line output, errors;
    double seconds; /* the greatest so far, or NaN */
    bool has_results;
    bool skipped_a_line;
} scale_listener;

/* For regfree(). False after the message of a wrong call. */
bool scale_compile_pattern(const char *text, regex_t *out);

void scale_listen(scale_listener *listener, const regex_t *pattern);

/* For a scale_child. The second needs a pattern, and passes its bytes on to standard error. */
bool scale_hear_output(void *listener, const void *bytes, size_t n);
bool scale_hear_errors(void *listener, const void *bytes, size_t n);

/* With a pattern, at the command's end. False, having said why, if it gave no time. */
bool scale_heard_time(scale_listener *listener);

#endif
