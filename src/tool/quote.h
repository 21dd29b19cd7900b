/* Text from files and users, written so that it stays text. */
#ifndef RILL_TOOL_QUOTE_H
#define RILL_TOOL_QUOTE_H

#include <stdint.h>
#include <stdio.h>

/* The length of the UTF-8 character that starts the text, or 0 if it is not well formed. */
size_t cli_read_character(const char *text, uint32_t *code);

/* A string in quotes, or null for null. Bytes that are not UTF-8 become U+FFFD. */
void cli_quote_json(FILE *out, const char *text);

/* One cell, which a spreadsheet does not take for a formula. */
void cli_quote_csv(FILE *out, const char *text);

/* Control characters, and bytes that are not UTF-8, become \xNN. Returns the number of characters,
 * and only counts them if `out` is null. */
size_t cli_quote_terminal(FILE *out, const char *text);

#endif
