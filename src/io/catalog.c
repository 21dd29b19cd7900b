#include "io/catalog.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/sized.h"
#include "io/cf.h"
#include "io/descriptor.h"
#include "io/signature.h"

typedef struct rill_note {
    struct rill_note *before;
    max_align_t data[];
} note;

static void *take(rill_probe *probe, size_t count, size_t size) {
    rill_catalog *const catalog = (rill_catalog *)probe;
    note *const made =
        rill_calloc(1, rill_add_saturating(sizeof *made, rill_mul_saturating(count, size)));
    if (!made) return NULL;
    made->before = catalog->notes;
    catalog->notes = made;
    return made->data;
}

static rill_status named(const rill_catalog *catalog, rill_status status) {
    return status ? rill_fail_within(status, "%s", catalog->probe.path) : RILL_OK;
}

static rill_status refuse_null(void) {
    return rill_fail(RILL_ERR_ARGUMENT, "the path, the catalog or the place for a result is null");
}

rill_status rill_dataset_options_adopt(rill_dataset_options *copy,
                                       const rill_dataset_options *given) {
    *copy = (rill_dataset_options){.struct_size = sizeof *copy};
    if (!given) return RILL_OK;
    const rill_status status = rill_adopt_struct(
        copy, sizeof *copy, RILL_SIZE_THROUGH(rill_dataset_options, context), given, "options");
    if (status) return status;
    if (copy->dtype && copy->field)
        return rill_fail(RILL_ERR_ARGUMENT, "a raw file has no fields: give a dtype or a field");
    if (copy->offset && !copy->dtype)
        return rill_fail(RILL_ERR_ARGUMENT, "an offset is for raw files: give a dtype too");
    if ((uint32_t)copy->least_kind > RILL_F64)
        return rill_fail(RILL_ERR_ARGUMENT, "the least_kind of the options is no kind");
    return copy->dtype ? rill_dtype_of_name(copy->dtype, &(rill_dtype){0}) : RILL_OK;
}

static rill_status recognise(rill_catalog *c, const rill_dataset_options *o) {
    if (o->dtype) {
        rill_dtype dtype;
        const rill_status status = rill_dtype_of_name(o->dtype, &dtype);
        return status ? status : rill_raw_open(c, dtype, o->offset);
    }
    const rill_format *const npy_alone[] = {rill_npy_format(), NULL};
    const rill_format *const *const formats = o->formats ? o->formats : npy_alone;
    for (const rill_format *const *format = formats; *format; format++) {
        void *file = NULL;
        const rill_status status = (*format)->open(&c->probe, &file);
        if (status) return status;
        if (!file) continue;
        c->format = *format;
        c->file = file;
        return RILL_OK;
    }
    return rill_refuse_unknown(&c->probe, formats);
}

static rill_status open_file(rill_catalog *c, const char *path, const rill_dataset_options *o) {
    rill_probe *const probe = &c->probe;
    probe->fd = -1;
    probe->take = take;
    probe->path = rill_probe_text(probe, path, strlen(path));
    if (!probe->path) return RILL_ERR_NO_MEMORY;
    rill_status status = rill_file_open(path, &probe->fd, &probe->stamp);
    probe->length = rill_least(sizeof probe->start, probe->stamp.size);
    if (!status) status = rill_file_read(probe->fd, probe->start, probe->length, 0);
    return status ? status : recognise(c, o);
}

rill_status rill_catalog_open(const char *path, const rill_dataset_options *options,
                              rill_catalog **out) {
    if (out) *out = NULL;
    if (!path || !out) return refuse_null();
    rill_dataset_options o;
    rill_status status = rill_dataset_options_adopt(&o, options);
    if (status) return status;
    rill_catalog *const catalog = rill_calloc(1, sizeof *catalog);
    status = catalog ? open_file(catalog, path, &o) : RILL_ERR_NO_MEMORY;
    if (!status) {
        *out = catalog;
        return RILL_OK;
    }
    rill_catalog_close(catalog);
    return rill_fail_within(status, "%s", path);
}

void rill_catalog_close(rill_catalog *catalog) {
    if (!catalog) return;
    if (catalog->file && catalog->format->close) catalog->format->close(catalog->file);
    rill_file_close(&catalog->probe.fd);
    while (catalog->notes) {
        note *const last = catalog->notes;
        catalog->notes = last->before;
        free(last);
    }
    free(catalog);
}

const char *rill_catalog_format_name(const rill_catalog *catalog) {
    return catalog ? catalog->format->name : NULL;
}

static rill_status describe(rill_catalog *c, const char *name, const char *field,
                            const rill_dataset **out) {
    rill_entry *const entry = take(&c->probe, 1, sizeof *entry);
    if (!entry) return RILL_ERR_NO_MEMORY;
    entry->catalog = c;
    const rill_status status = c->format->describe(c->file, name, field, entry);
    if (status || !entry->dataset.name) return status;
    entry->dataset.decoded = rill_cf_result_kind(&entry->dataset);
    *out = &entry->dataset;
    return RILL_OK;
}

rill_status rill_catalog_describe_all(rill_catalog *c) {
    if (c->all) return RILL_OK;
    rill_names list = {0};
    rill_status status = c->format->list(c->file, &list);
    if (status) return status;
    const rill_dataset **const all = take(&c->probe, list.count + 1, sizeof(rill_dataset *));
    if (!all) return RILL_ERR_NO_MEMORY;
    c->count = 0;
    for (size_t i = 0; i < list.count && !status; i++) {
        status = describe(c, list.names[i], NULL, &all[c->count]);
        c->count += all[c->count] != NULL;
    }
    if (!status) c->all = all;
    return status;
}

rill_status rill_catalog_list(rill_catalog *catalog, const rill_dataset *const **out,
                              size_t *count) {
    if (out) *out = NULL;
    if (count) *count = 0;
    if (!catalog || !out || !count) return refuse_null();
    const rill_status status = rill_catalog_describe_all(catalog);
    if (status) return named(catalog, status);
    *out = catalog->all;
    *count = catalog->count;
    return RILL_OK;
}

rill_status rill_catalog_find(rill_catalog *catalog, const char *name, const char *field,
                              const rill_dataset **out) {
    if (out) *out = NULL;
    if (!catalog || !out) return refuse_null();
    const bool picked = !name;
    rill_status status = picked ? rill_catalog_pick(catalog, &name) : RILL_OK;
    if (!status) status = describe(catalog, name, field, out);
    if (!status && picked && !*out) status = rill_catalog_refuse_absent(catalog, name);
    return named(catalog, status);
}

rill_status rill_catalog_attributes(rill_catalog *catalog, const rill_attribute **out,
                                    size_t *count) {
    if (out) *out = NULL;
    if (count) *count = 0;
    if (!catalog || !out || !count) return refuse_null();
    if (!catalog->format->attributes) return RILL_OK;
    return named(catalog, catalog->format->attributes(catalog->file, out, count));
}

const rill_attribute *rill_dataset_attribute(const rill_dataset *dataset, const char *name) {
    for (size_t i = 0; dataset && name && i < dataset->attribute_count; i++)
        if (strcmp(dataset->attributes[i].name, name) == 0) return &dataset->attributes[i];
    return NULL;
}
