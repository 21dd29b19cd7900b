cli_sources += \
    %D%/arena.c %D%/arena.h \
    %D%/axis.c %D%/axis.h \
    %D%/calendar.c %D%/calendar.h \
    %D%/collapse.c %D%/collapse.h \
    %D%/compute.c %D%/compute.h \
    %D%/field.c %D%/field.h \
    %D%/grid.c %D%/grid.h \
    %D%/job.c %D%/job.h \
    %D%/join.c %D%/join.h \
    %D%/part.c %D%/part.h \
    %D%/piece.c \
    %D%/read.c %D%/read.h \
    %D%/repeats.c %D%/repeats.h \
    %D%/survey.c %D%/survey.h \
    %D%/transcript.c %D%/transcript.h \
    %D%/weights.c %D%/weights.h \
    %D%/write.c %D%/write.h \
    %D%/write_npy.c \
    %D%/write_text.c
if HAVE_NETCDF
cli_sources += %D%/write_netcdf.c
cli_libraries += $(NETCDF_LIBS)
endif
