#define FORM_TABLE rill_kernels_portable
#include "kernels/forms/table.h"
