/* Which dataset of a file is meant, and what to say if none is. */
#include "base/arith.h"
#include "io/catalog.h"

#include <stdio.h>

/* A dataset counts only if the file has none of an earlier role. */
typedef enum role { DATA, AUXILIARY, COORDINATE } role;

static const char *last_name(const char *path, const char *end) {
    const char *const slash = memrchr(path, '/', (size_t)(end - path));
    return slash ? slash + 1 : path;
}

/* A grid mapping may be followed by a colon. */
static bool mentions(const char *words, const char *name) {
    for (const char *end = words; *(words = end + strspn(end, " :"));) {
        end = words + strcspn(words, " :");
        const char *const last = last_name(words, end);
        if (strlen(name) == (size_t)(end - last) && !strncmp(last, name, strlen(name))) return true;
    }
    return false;
}

static role role_of(const rill_catalog *c, const rill_dataset *d) {
    static const char *const references[] = {"bounds", "climatology", "grid_mapping",
                                             "coordinates"};
    const char *const coordinate = d->rank ? d->dimensions[0].coordinate : NULL;
    if (coordinate && strcmp(coordinate, d->name) == 0) return COORDINATE;
    const char *const name = last_name(d->name, d->name + strlen(d->name));
    for (size_t i = 0; i < c->count; i++)
        for (size_t k = 0; c->all[i] != d && k < RILL_LENGTH(references); k++) {
            const rill_attribute *const a = rill_dataset_attribute(c->all[i], references[k]);
            if (a && a->text && mentions(a->text, name)) return AUXILIARY;
        }
    return DATA;
}

static rill_status fail_with_names(const rill_names *list, const char *name) {
    enum { ROOM_FOR_THE_END = 40 };
    char text[3000] = "";
    size_t used = 0;
    size_t i = 0;
    for (; i < list->count && used + strlen(list->names[i]) + ROOM_FOR_THE_END <= sizeof text; i++)
        used += (size_t)sprintf(text + used, "%s%s", i ? ", " : "", list->names[i]);
    if (i < list->count) (void)sprintf(text + used, " and %zu more", list->count - i);
    if (!name) return rill_fail(RILL_ERR_TYPE, "has several datasets; name one of: %s", text);
    return rill_fail(RILL_ERR_TYPE, "has no dataset '%s'%s%s", name, *text ? "; it has: " : "",
                     text);
}

rill_status rill_catalog_refuse_absent(rill_catalog *c, const char *name) {
    rill_names list = {0};
    const rill_status status = c->format->list(c->file, &list);
    return status ? status : fail_with_names(&list, name);
}

rill_status rill_catalog_pick(rill_catalog *c, const char **name) {
    const rill_status status = rill_catalog_describe_all(c);
    if (status) return status;
    if (!c->count) return rill_fail(RILL_ERR_TYPE, "has no dataset");
    role best = COORDINATE;
    size_t found = 0;
    for (size_t i = 0; i < c->count && !(best == DATA && found > 1); i++) {
        const role own = role_of(c, c->all[i]);
        if (own > best) continue;
        found = own < best ? 1 : found + 1;
        best = own;
        *name = c->all[i]->name;
    }
    return found == 1 ? RILL_OK : rill_catalog_refuse_absent(c, NULL);
}
