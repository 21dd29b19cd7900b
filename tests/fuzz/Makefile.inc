# `make check-fuzz` builds these; see scripts/rules.mk.
EXTRA_DIST += \
    %D%/collectors.c %D%/collectors.h \
    %D%/hdf5.c \
    %D%/netcdf.c \
    %D%/npy.c \
    %D%/part.c \
    %D%/run.sh \
    %D%/slice.c \
    %D%/target.c %D%/target.h
