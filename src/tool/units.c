#include "tool/units.h"

#include <string.h>

const char *cli_units_of(const rill_dataset *dataset) {
    const rill_attribute *const units = rill_dataset_attribute(dataset, "units");
    return units && units->text && units->text[strspn(units->text, " ")] ? units->text : NULL;
}

static size_t trim(const char **text) {
    *text += strspn(*text, " ");
    size_t length = strlen(*text);
    while (length && (*text)[length - 1] == ' ') length--;
    return length;
}

bool cli_units_differ(const char *a, const char *b) {
    if (!a || !b) return false;
    const size_t length = trim(&a);
    return trim(&b) != length || memcmp(a, b, length) != 0;
}
