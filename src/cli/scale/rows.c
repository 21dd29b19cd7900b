#include "cli/scale/rows.h"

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
