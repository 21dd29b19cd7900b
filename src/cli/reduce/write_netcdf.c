/* A result as a classic netCDF file, whose bytes depend on no library's version. It is made in
 * memory, so libnetcdf never sees the user's name for it. */
#include "cli/reduce/write.h"

#include <rill/dataset.h>

#include <inttypes.h>
#include <netcdf.h>
#include <netcdf_mem.h>
#include <stdlib.h>
#include <string.h>

typedef struct writing {
    const reduce_field *field;
    reduce_variable data; /* with the result's dimensions and values */
    int file;
    int written;       /* variables that have their values */
    int error;         /* the first of libnetcdf's, */
    const char *about; /* and the variable that it was for */
    bool needs_cdf5;
} writing;

typedef void pass(writing *w, const reduce_variable *v);

static void note(writing *w, int error) {
    if (!w->error) w->error = error;
}

static nc_type type_of(rill_kind kind) {
    static const nc_type types[] = {NC_INT,    NC_BYTE, NC_SHORT,  NC_INT,   NC_INT64, NC_UBYTE,
                                    NC_USHORT, NC_UINT, NC_UINT64, NC_FLOAT, NC_DOUBLE};
    return types[kind];
}

static nc_type type_for(const reduce_variable *v) {
    return v->is_text ? NC_CHAR : type_of(v->values.kind);
}

static void each_of(writing *w, const reduce_variable *list, pass *visit) {
    for (const reduce_variable *v = list; v; v = v->next) {
        if (strcmp(v->name, w->data.name) == 0) continue;
        visit(w, v);
        if (v->bounds && strcmp(v->bounds->name, w->data.name) != 0) visit(w, v->bounds);
    }
}

/* The data come last, where the format lets a variable be largest. */
static void each_variable(writing *w, pass *visit) {
    for (size_t k = 0; k < w->field->data.rank; k++) each_of(w, w->field->coordinates[k], visit);
    each_of(w, w->field->others, visit);
    visit(w, &w->data);
}

static bool attributes_need_cdf5(const reduce_attribute *list) {
    while (list && type_of(list->numbers.kind) <= NC_DOUBLE) list = list->next;
    return list;
}

/* The format has one unlimited dimension, which comes first wherever it is used. */
static void inspect(writing *w, const reduce_variable *v) {
    w->needs_cdf5 |= type_for(v) > NC_DOUBLE || attributes_need_cdf5(v->attributes) ||
                     v->values.count >= INT32_MAX / sizeof(double);
    for (size_t k = 1; k < v->rank && w->data.rank; k++)
        if (v->dimensions[k].axis == w->data.dimensions[0].axis)
            w->data.dimensions[0].unlimited = false;
}

static int define_dimension(writing *w, const reduce_dimension *d) {
    const bool on_axis = d->axis < w->field->data.rank;
    const char *const own = on_axis   ? reduce_axis_name(w->field, d->axis)
                            : d->name ? d->name
                                      : "bnds";
    const reduce_dimension *const first = w->data.dimensions;
    const bool unlimited = on_axis && w->data.rank && d->axis == first->axis && first->unlimited;
    const size_t wanted = unlimited ? NC_UNLIMITED : d->length;
    char other[NC_MAX_NAME + 1];
    (void)snprintf(other, sizeof other, "%.200s_%" PRIu64, own, d->length);
    int id = 0;
    size_t length = 0;
    const bool taken = !nc_inq_dimid(w->file, own, &id) && !nc_inq_dimlen(w->file, id, &length) &&
                       length != wanted;
    const char *const name = taken ? other : own;
    if (nc_inq_dimid(w->file, name, &id)) note(w, nc_def_dim(w->file, name, wanted, &id));
    return id;
}

/* Other formats allow names that netCDF does not, and such attributes are left out. */
static void put_attributes(writing *w, int id, const reduce_attribute *list) {
    for (const reduce_attribute *a = list; a; a = a->next) {
        const reduce_numbers *const n = &a->numbers;
        const nc_type type = type_of(n->kind);
        int error;
        if (a->text)
            error = nc_put_att_text(w->file, id, a->name, strlen(a->text), a->text);
        else if (n->kind == RILL_F64 || reduce_is_wide(n->kind))
            error = nc_put_att(w->file, id, a->name, type, n->count, n->data);
        else
            error = nc_put_att_double(w->file, id, a->name, type, n->count, n->data);
        if (error != NC_EBADNAME && error != NC_EMAXNAME && error != NC_ERANGE) note(w, error);
    }
}

/* Two axes may share a coordinate. */
static void define(writing *w, const reduce_variable *v) {
    int dimensions[REDUCE_MOST_DIMENSIONS];
    int id = 0;
    if (w->error || nc_inq_varid(w->file, v->name, &id) == NC_NOERR) return;
    w->about = v->name;
    for (size_t k = 0; k < v->rank; k++) dimensions[k] = define_dimension(w, &v->dimensions[k]);
    note(w, nc_def_var(w->file, v->name, type_for(v), (int)v->rank, dimensions, &id));
    /* Only filling sets the bytes that pad a variable, and the data need none. */
    if (v == &w->data) note(w, nc_def_var_fill(w->file, id, NC_NOFILL, NULL));
    if (!w->error) put_attributes(w, id, v->attributes);
}

static int put_array(int file, int id, const reduce_variable *v) {
    const size_t start[REDUCE_MOST_DIMENSIONS] = {0};
    size_t count[REDUCE_MOST_DIMENSIONS];
    const reduce_numbers *const n = &v->values;
    for (size_t k = 0; k < v->rank; k++) count[k] = v->dimensions[k].length;
    if (n->kind == RILL_F64 || reduce_is_wide(n->kind))
        return nc_put_vara(file, id, start, count, n->data);
    if (!v->is_text) return nc_put_vara_double(file, id, start, count, n->data);
    uint8_t *const text = malloc(n->count + 1);
    for (size_t i = 0; text && i < n->count; i++) text[i] = (uint8_t)reduce_number(n, i);
    const int error = text ? nc_put_vara(file, id, start, count, text) : NC_ENOMEM;
    free(text);
    return error;
}

/* libnetcdf takes an infinity to be out of a float's range. */
static void put_values(writing *w, const reduce_variable *v) {
    int id = 0;
    if (w->error) return;
    w->about = v->name;
    note(w, nc_inq_varid(w->file, v->name, &id));
    if (id < w->written) return;
    w->written++;
    const int error =
        v->is_mapping ? nc_put_var_int(w->file, id, &(int){0}) : put_array(w->file, id, v);
    if (error != NC_ERANGE) note(w, error);
}

/* Gives missing cells netCDF's default fill, or else a number far from it that is no cell's value.
 */
static uint64_t fill_missing(reduce_result *result) {
    const rill_kind kind = result->cells.kind;
    const size_t n = result->cells.count;
    char *const cells = result->cells.data;
    uint64_t fill = kind == RILL_U64 ? NC_FILL_UINT64 : (uint64_t)NC_FILL_INT64;
    if (kind == RILL_F64) memcpy(&fill, &(double){NC_FILL_DOUBLE}, sizeof fill);
    for (size_t i = 0; i < n;) {
        const bool taken = memcmp(cells + i * sizeof fill, &fill, sizeof fill) == 0;
        if (taken) fill -= 0x9e3779b97fU;
        i = taken ? 0 : i + 1;
    }
    for (size_t i = 0; i < n; i++)
        if (reduce_is_missing(result, i)) memcpy(cells + i * sizeof fill, &fill, sizeof fill);
    return fill;
}

/* A reduced axis stays, with the length 1, if it has a coordinate. */
static void describe_data(writing *w, const reduce_job *job) {
    w->data.rank = 0;
    for (size_t k = 0; k < job->field.data.rank; k++) {
        const bool reduced = job->axes >> k & 1;
        if (reduced && !job->field.coordinates[k]) continue;
        reduce_dimension *const d = &w->data.dimensions[w->data.rank++];
        *d = job->field.data.dimensions[k];
        if (reduced) d->length = 1;
    }
}

static void make_file(writing *w, NC_memio *memory) {
    const int format = w->needs_cdf5 ? NC_64BIT_DATA : NC_64BIT_OFFSET;
    note(w, nc_create_mem("/rill.nc", format, 0, &w->file));
    if (w->error) return;
    each_variable(w, define);
    put_attributes(w, NC_GLOBAL, w->field->globals);
    note(w, nc_enddef(w->file));
    each_variable(w, put_values);
    note(w, w->error ? nc_abort(w->file) : nc_close_memio(w->file, memory));
}

rill_status reduce_write_netcdf(FILE *out, const reduce_job *job, reduce_result *result) {
    uint64_t fill = fill_missing(result);
    reduce_attribute fill_value = {
        job->field.data.attributes, "_FillValue", NULL, {result->cells.kind, 1, &fill}};
    writing w = {.field = &job->field, .data = job->field.data, .about = job->field.data.name};
    w.data.attributes = &fill_value;
    w.data.values = result->cells;
    w.needs_cdf5 = attributes_need_cdf5(job->field.globals);
    describe_data(&w, job);
    for (size_t k = 1; k < w.data.rank; k++)
        if (!w.data.dimensions[k].length)
            return rill_fail(RILL_ERR_EMPTY,
                             "%s has the length 0, which netCDF allows only a first dimension",
                             reduce_axis_name(&job->field, w.data.dimensions[k].axis));
    each_variable(&w, inspect);
    NC_memio memory = {0};
    rill_lock_formats();
    make_file(&w, &memory);
    rill_unlock_formats();
    if (!w.error) (void)fwrite(memory.memory, 1, memory.size, out);
    free(memory.memory);
    if (!w.error) return RILL_OK;
    return rill_fail(RILL_ERR_IO, "cannot hold '%s': %s", w.about, nc_strerror(w.error));
}
