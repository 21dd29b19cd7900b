libcore_la_SOURCES += \
    %D%/array.c %D%/array.h \
    %D%/hash_index.c %D%/hash_index.h \
    %D%/hash_keys.c \
    %D%/node.c %D%/node.h \
    %D%/node_builder.c \
    %D%/scratch.c %D%/scratch.h \
    %D%/spool.c %D%/spool.h
