#include "cli/reduce/arena.h"

#include "tool/command.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef union reduce_block {
    union reduce_block *previous;
    max_align_t alignment;
} block;

void *reduce_new(reduce_arena *arena, size_t n, size_t size) {
    block *const b = n < PTRDIFF_MAX / size ? calloc(1, sizeof *b + n * size) : NULL;
    if (!b) {
        (void)fprintf(stderr, "rill: out of memory for %.0f bytes\n", (double)n * (double)size);
        _Exit(CLI_FAILURE);
    }
    b->previous = arena->last;
    arena->last = b;
    return b + 1;
}

char *reduce_print(reduce_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *const text = reduce_new(arena, size + !size, 1);
    va_start(arguments, format);
    (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

const char *reduce_copy(reduce_arena *arena, const char *text) {
    return text ? reduce_print(arena, "%s", text) : NULL;
}

void reduce_arena_free(reduce_arena *arena) {
    for (block *b; (b = arena->last); free(b)) arena->last = b->previous;
}
