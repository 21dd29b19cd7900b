/* The edges of hist --log. */
#ifndef RILL_TOOL_EDGES_H
#define RILL_TOOL_EDGES_H

#include <stddef.h>

/* Writes bins + 1 edges in equal ratios, for finite 0 < low < high. Every machine gets the same
 * bits, which pow does not promise, and round numbers come out round. */
void cli_geometric_edges(double low, double high, size_t bins, double *out);

#endif
