#include "tool/positions.h"

#include "tool/quote.h"

#include <inttypes.h>

void cli_print_file(const cli_files *files, uint64_t position) {
    const cli_file *const file = cli_files_find(files, position);
    cli_quote_json(stdout, file ? file->name : NULL);
}

void cli_print_file_number(const cli_files *files, uint64_t position) {
    const cli_file *const file = cli_files_find(files, position);
    if (file)
        (void)printf("%td", file - files->items);
    else
        (void)fputs("null", stdout);
}

void cli_print_coordinates(const cli_files *files, uint64_t position) {
    const cli_file *const file = cli_files_find(files, position);
    (void)fputs(file ? "[" : "null", stdout);
    if (!file) return;
    uint64_t step = file->size;
    for (size_t k = 0; k < file->rank; k++) {
        step /= file->shape[k];
        (void)printf(k ? ", %" PRIu64 : "%" PRIu64,
                     (position - file->first) / step % file->shape[k]);
    }
    (void)putchar(']');
}

void cli_print_position(const cli_files *files, uint64_t position) {
    const cli_file *const file = cli_files_find(files, position);
    if (!file) return;
    (void)cli_quote_terminal(stdout, file->name);
    cli_print_coordinates(files, position);
}
