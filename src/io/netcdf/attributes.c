#include "io/netcdf/file.h"

#include <netcdf.h>

typedef struct source {
    rill_probe *probe;
    int group;
    int variable;
    const char *name;
    size_t count;
} source;

rill_kind rill_nc_kind(int type) {
    static const rill_kind kinds[NC_UINT64 + 1] = {
        [NC_BYTE] = RILL_I8,   [NC_SHORT] = RILL_I16,  [NC_INT] = RILL_I32,  [NC_INT64] = RILL_I64,
        [NC_UBYTE] = RILL_U8,  [NC_USHORT] = RILL_U16, [NC_UINT] = RILL_U32, [NC_UINT64] = RILL_U64,
        [NC_FLOAT] = RILL_F32, [NC_DOUBLE] = RILL_F64};
    return type >= 0 && type <= NC_UINT64 ? kinds[type] : RILL_RECORD;
}

/* A zero follows the values. */
static rill_status fetch(const source *s, size_t size, void **out) {
    *out = s->probe->take(s->probe, s->count + 1, size);
    if (!*out) return RILL_ERR_NO_MEMORY;
    return s->count ? rill_nc_status(nc_get_att(s->group, s->variable, s->name, *out)) : RILL_OK;
}

static const char *join(const source *s, char **strings) {
    size_t length = 1;
    for (size_t i = 0; i < s->count; i++) length += 1 + (strings[i] ? strlen(strings[i]) : 0);
    char *const text = s->probe->take(s->probe, length, 1);
    char *end = text;
    for (size_t i = 0; text && i < s->count; i++)
        end = stpcpy(stpcpy(end, i ? " " : ""), strings[i] ? strings[i] : "");
    (void)nc_free_string(s->count, strings);
    return text;
}

/* Leaves the name null if it is neither text nor numbers. */
static rill_status read_one(const source *s, nc_type type, rill_attribute *out) {
    nc_type base = NC_NAT;
    int class = 0;
    if (type > NC_STRING && !nc_inq_user_type(s->group, type, NULL, NULL, &base, NULL, &class) &&
        class == NC_ENUM)
        type = base;
    const rill_kind kind = rill_nc_kind(type);
    if (kind == RILL_RECORD && type != NC_CHAR && type != NC_STRING) return RILL_OK;
    const size_t size = kind ? rill_numeric_type(kind).size : type == NC_CHAR ? 1 : sizeof(char *);
    void *values = NULL;
    const rill_status status = fetch(s, size, &values);
    if (status) return status;
    if (kind)
        *out = (rill_attribute){.values = values, .count = s->count, .kind = kind};
    else if (!(out->text = type == NC_CHAR ? values : join(s, values)))
        return RILL_ERR_NO_MEMORY;
    out->name = rill_probe_text(s->probe, s->name, strlen(s->name));
    return out->name ? RILL_OK : RILL_ERR_NO_MEMORY;
}

rill_status rill_nc_attributes(rill_nc_file *file, int group, int variable,
                               const rill_attribute **out, size_t *count) {
    rill_probe *const probe = file->probe;
    int total = 0;
    rill_status status = rill_nc_status(nc_inq_varnatts(group, variable, &total));
    if (status) return status;
    rill_attribute *const all = probe->take(probe, (size_t)total, sizeof *all);
    if (!all) return RILL_ERR_NO_MEMORY;
    size_t kept = 0;
    for (int i = 0; i < total && !status; i++) {
        source s = {probe, group, variable, file->attribute_name, 0};
        nc_type type = NC_NAT;
        int result = nc_inq_attname(group, variable, i, file->attribute_name);
        if (!result) result = nc_inq_att(group, variable, s.name, &type, &s.count);
        /* libnetcdf cannot find a name that is long, or not normalised UTF-8. */
        if (result == NC_ENOTATT || result == NC_EBADNAME || result == NC_EMAXNAME) continue;
        status = result ? rill_nc_status(result) : read_one(&s, type, &all[kept]);
        kept += all[kept].name != NULL;
    }
    if (status) return status;
    *out = all;
    *count = kept;
    return RILL_OK;
}
