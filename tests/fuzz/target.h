/* What the libFuzzer targets share. Each defines the first two functions. */
#ifndef RILL_TESTS_FUZZ_TARGET_H
#define RILL_TESTS_FUZZ_TARGET_H

#include <rill.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* Calls add_seed for each of the inputs that a run starts from. */
void make_seeds(void);

/* Saves the two pieces as one input. */
void add_seed(const void *head, size_t head_size, const void *rest, size_t rest_size);

/* Aborts, so that libFuzzer keeps the input, unless the condition holds. */
#define REQUIRE(condition) ((condition) ? (void)0 : broken(__FILE__, __LINE__, #condition))
_Noreturn void broken(const char *file, int line, const char *condition);

/* A copy of the bytes and `extra` zeros, with no slack, so that ASan sees any overrun. */
void *copy_of(const void *bytes, size_t size, size_t extra);

#endif
