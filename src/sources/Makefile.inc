libcore_la_SOURCES += \
    %D%/of_array.c %D%/of_array.h \
    %D%/buffered.c %D%/buffered.h \
    %D%/range.c \
    %D%/tabulate.c
libcore_la_SOURCES += %D%/builder.c %D%/empty.c %D%/generate.c %D%/iterate.c
libcore_la_SOURCES += %D%/places.c %D%/places.h %D%/pull.c %D%/pull.h %D%/spliterator.c
libcore_la_SOURCES += %D%/concat.c %D%/concat.h %D%/concat_indexed.c %D%/concat_pulled.c
libcore_la_SOURCES += %D%/box.c %D%/box.h %D%/box_cells.c %D%/box_values.c
libcore_la_SOURCES += %D%/index_list.c %D%/lattice.c %D%/lattice.h
libcore_la_SOURCES += %D%/section.c %D%/section.h %D%/section_pairs.c
libcore_la_SOURCES += %D%/zip.c %D%/zip.h %D%/zip_arrays.c %D%/zip_indexed.c %D%/zip_pulled.c
libcore_la_SOURCES += %D%/range.h
libcore_la_SOURCES += %D%/reader.c
