/* Writes the file of the manual's example into the current folder. */
#include <netcdf.h>

int main(void) {
    int file;
    int time;
    int v;
    return nc_create("sst.nc", NC_CLOBBER, &file) ||
           nc_def_dim(file, "time", NC_UNLIMITED, &time) ||
           nc_def_var(file, "sst", NC_SHORT, 1, &time, &v) ||
           nc_put_att_float(file, v, "scale_factor", NC_FLOAT, 1, (float[]){0.5F}) ||
           nc_enddef(file) ||
           nc_put_vara_short(file, v, (size_t[]){0}, (size_t[]){4},
                             (short[]){99, 30, NC_FILL_SHORT, 40}) ||
           nc_close(file);
}
