/* Runs a program, with no shell, and never leaves it running. */
#ifndef RILL_STUDY_CHILD_H
#define RILL_STUDY_CHILD_H

#include <stdbool.h>
#include <stddef.h>

/* Output is read in pieces of at most this size. */
enum { SCALE_PIECE_BYTES = 1 << 16 };

typedef struct scale_child {
    const char *program; /* looked for on PATH */
    const char *name;    /* for messages */
    char *const *argv;
    int input;  /* its standard input, or -1 for none */
    int output; /* the descriptor of its own whose output goes to `take` */
    /* Returns false, having said why, to end the child. */
    bool (*take)(void *ctx, const void *bytes, size_t n);
    void *ctx;
    /* Likewise for its standard error, which it shares with this process if this is null. */
    bool (*take_errors)(void *ctx, const void *bytes, size_t n);
} scale_child;

typedef struct scale_outcome {
    bool ok;          /* otherwise the cause has been printed */
    int start_error;  /* errno, if it could not start */
    int interruption; /* a signal that asked this process to end; tidy up, and call scale_obey */
    double seconds;
} scale_outcome;

scale_outcome scale_run_child(const scale_child *child);

/* Returns early with an interruption, as in scale_outcome, or else 0. */
int scale_pause(int milliseconds);

/* Ends this process by that signal, unless it is 0. */
void scale_obey(int interruption);

/* Seconds on a clock that never jumps. */
double scale_now(void);

#endif
