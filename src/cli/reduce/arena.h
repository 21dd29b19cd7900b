/* Memory that is freed all at once. If there is none, the tool says so and exits, so nothing may be
 * asked for while a draft is open. */
#ifndef RILL_CLI_REDUCE_ARENA_H
#define RILL_CLI_REDUCE_ARENA_H

#include <stddef.h>

/* Zeroed, it is empty. */
typedef struct reduce_arena {
    union reduce_block *last;
} reduce_arena;

/* Zeroed room for n things. */
void *reduce_new(reduce_arena *arena, size_t n, size_t size) __attribute__((returns_nonnull));

char *reduce_print(reduce_arena *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3), returns_nonnull));

/* Null for null. */
const char *reduce_copy(reduce_arena *arena, const char *text);

void reduce_arena_free(reduce_arena *arena);

#endif
