cli_sources += \
    %D%/big_float.c %D%/big_float.h \
    %D%/cgroup.c %D%/cgroup.h \
    %D%/columns.c %D%/columns.h \
    %D%/command.h \
    %D%/deal.c %D%/deal.h \
    %D%/digits.c %D%/digits.h \
    %D%/draft.c %D%/draft.h \
    %D%/edges.c %D%/edges.h \
    %D%/files.c %D%/files.h \
    %D%/formats.c %D%/formats.h \
    %D%/hash.h \
    %D%/infinities.c %D%/infinities.h \
    %D%/input.c %D%/input.h %D%/input_data.h \
    %D%/interval.c %D%/interval.h \
    %D%/label.c %D%/label.h \
    %D%/ledger.c %D%/ledger.h \
    %D%/notes.c %D%/notes.h \
    %D%/opening.c %D%/opening.h \
    %D%/options.c %D%/options.h \
    %D%/output.c %D%/output.h \
    %D%/parser.c %D%/parser.h \
    %D%/positions.c %D%/positions.h \
    %D%/progress.c %D%/progress.h \
    %D%/quote.c %D%/quote.h \
    %D%/ranks.h \
    %D%/sighting.c %D%/sighting.h \
    %D%/units.c %D%/units.h \
    %D%/vectors.h
