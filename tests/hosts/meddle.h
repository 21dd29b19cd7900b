/* A caller's code that leaves the floating-point mode changed. */
#ifndef RILL_TESTS_HOSTS_MEDDLE_H
#define RILL_TESTS_HOSTS_MEDDLE_H

#include <stdint.h>

/* The thread's control words, without the raised flags. */
uint64_t present_mode(void);

/* Rounds upward, flushes subnormals and traps, as far as the processor can. */
void spoil_mode(void);

/* The same, after counting a fault unless the mode is the default. */
void meddle(void);

/* The faults since the last call, or -1 if nothing has meddled. */
int meddling_faults(void);

#endif
