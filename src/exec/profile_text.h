/* The words for a plan, which rill_explain and the profile share. */
#ifndef RILL_EXEC_PROFILE_TEXT_H
#define RILL_EXEC_PROFILE_TEXT_H

#include "pipeline/pipeline.h"

#include <stdio.h>

/* As in "0 array of 1000". */
void rill_print_source(FILE *out, const rill_source *source);

/* As in "2 map(square)". */
void rill_print_stage(FILE *out, const rill_stage *stage);

const char *rill_fate_name(rill_fate fate);

/* As in "leaves of up to 128 of 1500 cap the speed-up at 11; rill_grain sets their size". */
void rill_print_cap(FILE *out, uint64_t indexes, uint64_t largest_leaf);

typedef void rill_printer_fn(FILE *out, const void *subject);

/* What `print` writes, for the caller to free. Null if there is no memory; no message is set. */
char *rill_printed(rill_printer_fn *print, const void *subject);

/* A line that says why a parallel stream has one thread, if a fork() is the cause. */
void rill_print_fork_rule(FILE *out, const rill_settings *settings, const char *indent);

#endif
