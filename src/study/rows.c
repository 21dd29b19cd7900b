#include "study/rows.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool scale_no_memory(void) {
    (void)fputs("rill: out of memory\n", stderr);
    return false;
}

bool scale_rows_add(scale_rows *rows, const scale_row *row) {
    if (rows->count == rows->capacity) {
        const size_t capacity = 2 * rows->capacity + 64;
        scale_row *const items = reallocarray(rows->items, capacity, sizeof *items);
        if (!items) return scale_no_memory();
        rows->items = items;
        rows->capacity = capacity;
    }
    rows->items[rows->count] = *row;
    rows->items[rows->count].position = rows->count;
    rows->count++;
    return true;
}

bool scale_row_is(const scale_row *row, int name, const char *text) {
    return strcmp(row->names[name], text) == 0;
}

int scale_compare_counts(const scale_row *a, const scale_row *b) {
    const uint32_t left = scale_all_threads(a), right = scale_all_threads(b);
    if (left != right) return left < right ? -1 : 1;
    return (a->ranks > b->ranks) - (a->ranks < b->ranks);
}
