/* Memory that is freed all at once. If there is none, the tool says so and exits, so nothing may be
 * asked for while a draft is open. */
#ifndef RILL_CLI_REDUCE_POOL_H
#define RILL_CLI_REDUCE_POOL_H

#include <stddef.h>

/* Zeroed, it is empty. */
typedef struct reduce_pool {
    union reduce_block *last;
} reduce_pool;

/* Zeroed room for n things. */
void *reduce_new(reduce_pool *pool, size_t n, size_t size) __attribute__((returns_nonnull));

char *reduce_print(reduce_pool *pool, const char *format, ...)
    __attribute__((format(printf, 2, 3), returns_nonnull));

/* Null for null. */
const char *reduce_copy(reduce_pool *pool, const char *text);

void reduce_pool_free(reduce_pool *pool);

#endif
