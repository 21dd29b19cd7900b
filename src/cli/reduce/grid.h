/* Whether weights from another file lie where the data do. */
#ifndef RILL_CLI_REDUCE_GRID_H
#define RILL_CLI_REDUCE_GRID_H

#include "cli/reduce/field.h"

/* Whether it can place the field's weights: it is no time, and has only axes that they have. */
bool reduce_places_weights(const reduce_field *field, const reduce_variable *coordinate);

/* Whether two coordinates, of the data and of the weights, tell the same thing about the same axes
 * and yet differ. */
bool reduce_grids_differ(const reduce_variable *data, const reduce_variable *weights);

#endif
