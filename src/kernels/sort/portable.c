#define FORM_TABLE rill_sort_portable
#include "kernels/sort/table.h"
