/* Positions as a file and the indexes along its dimensions. */
#ifndef RILL_TOOL_POSITIONS_H
#define RILL_TOOL_POSITIONS_H

#include "tool/files.h"

/* Each prints one thing about a position, which may lie in no file. */
typedef void cli_position_printer(const cli_files *files, uint64_t position);

/* As JSON values. */
cli_position_printer cli_print_file, cli_print_file_number, cli_print_coordinates;

/* For people: "t.nc[3, 0]". */
cli_position_printer cli_print_position;

#endif
