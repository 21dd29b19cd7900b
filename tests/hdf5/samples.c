/* Writes the files of tool.sh into the current folder. */
#include "tests/hdf5/write.h"

static void add_scale(hid_t file, const char *name, const char *title) {
    const hid_t d = add_dataset(file, name, H5T_IEEE_F32LE, (layout){.rank = 1, .shape = {3}},
                                H5T_NATIVE_DOUBLE, DOUBLES(1, 2, 3));
    add_text(d, "CLASS", "DIMENSION_SCALE", false);
    add_text(d, "NAME", title, false);
    must(H5Dclose(d));
}

static void write_packed(void) {
    const hid_t d = WRITE_ROW("packed.nc", H5T_STD_I16LE, 10, -999, 30);
    ADD_NUMBERS(d, "_FillValue", H5T_STD_I16LE, -999);
    ADD_NUMBERS(d, "scale_factor", H5T_IEEE_F32LE, 0.5);
    ADD_NUMBERS(d, "add_offset", H5T_IEEE_F32LE, 100);
    const hid_t file = must(H5Iget_file_id(d));
    add_scale(file, "x", "x");
    add_scale(file, "n", "This is a netCDF dimension but not a netCDF variable.         3");
    must(H5Fclose(file) | H5Dclose(d));
}

static void write_several(void) {
    const hid_t file = new_file("several.h5");
    const hid_t text = must(H5Tcopy(H5T_C_S1));
    const layout three = {.rank = 1, .shape = {3}};
    must(H5Gclose(H5Gcreate2(file, "run", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)));
    must(H5Dclose(add_dataset(file, "names", text, three, text, "abc")));
    const hid_t d =
        add_dataset(file, "run/t", H5T_STD_I32BE, three, H5T_NATIVE_DOUBLE, DOUBLES(1, 2, 258));
    add_text(d, "missing_value", "none", true);
    must(H5Dclose(d) | H5Tclose(text) | H5Fclose(file));
}

/* 0 to 99, 600 times over. */
static void write_grid(const char *path, hid_t stored, bool counted) {
    static int values[300 * 200];
    for (int i = 0; i < 300 * 200; i++) values[i] = i * 37 % 100;
    const layout l = {
        .rank = 2, .shape = {300, 200}, .chunk = {64, 48}, .compressed = true, .counted = counted};
    const hid_t d = write_dataset(path, stored, l, H5T_NATIVE_INT, values);
    ADD_NUMBERS(d, "_FillValue", stored, 7);
    ADD_NUMBERS(d, "valid_max", stored, 89);
    must(H5Dclose(d));
}

static void write_behind_block(const char *path, hsize_t size) {
    const hid_t creation = must(H5Pcreate(H5P_FILE_CREATE));
    must(H5Pset_userblock(creation, size));
    const hid_t file = must(H5Fcreate(path, H5F_ACC_TRUNC, creation, H5P_DEFAULT));
    must(H5Dclose(add_dataset(file, "v", H5T_STD_I32LE, (layout){.rank = 1, .shape = {3}},
                              H5T_NATIVE_DOUBLE, DOUBLES(1, 2, 4))));
    must(H5Fclose(file) | H5Pclose(creation));
}

static void write_links(void) {
    const hid_t file = new_file("links.h5");
    must(H5Lcreate_external("several.h5", "run/t", file, "good", H5P_DEFAULT, H5P_DEFAULT));
    must(H5Lcreate_soft("/no/where", file, "soft", H5P_DEFAULT, H5P_DEFAULT));
    must(H5Lcreate_external("moved.h5", "v", file, "broken", H5P_DEFAULT, H5P_DEFAULT));
    must(H5Fclose(file));
}

int main(void) {
    const layout unfilled = {.rank = 1, .shape = {1000}, .chunk = {100}, .unfilled = true};
    must(H5Dclose(write_dataset("unwritten.h5", H5T_STD_U8LE, unfilled, 0, NULL)));
    write_behind_block("block512.h5", 512);
    write_behind_block("block4096.h5", 4096);
    write_links();
    write_packed();
    write_several();
    write_grid("ints.h5", H5T_STD_I16BE, false);
    write_grid("floats.h5", H5T_IEEE_F32LE, false);
    write_grid("filtered.h5", H5T_STD_I16LE, true);
    return 0;
}
