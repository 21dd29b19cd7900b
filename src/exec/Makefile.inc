libcore_la_SOURCES += \
    %D%/drive.c %D%/drive.h %D%/share.c %D%/share.h \
    %D%/lineage.c %D%/lineage.h \
    %D%/job.c %D%/job.h %D%/pace.c %D%/pace.h %D%/schedule.c %D%/forked.c %D%/forked.h \
    %D%/consume.c %D%/consume.h %D%/teamwork.c %D%/teamwork.h %D%/meeting.c %D%/meeting.h \
    %D%/costs.c %D%/costs.h \
    %D%/join.c %D%/join.h %D%/junction.c %D%/junction.h %D%/climb.c %D%/climb.h \
    %D%/leaves.h \
    %D%/materialize.c %D%/materialize.h \
    %D%/plan.c %D%/plan.h %D%/plan_data.h \
    %D%/queues.c %D%/queues.h \
    %D%/run.c %D%/run.h %D%/shift.c %D%/shift.h \
    %D%/stacks.c %D%/stacks.h \
    %D%/statistics.c %D%/statistics.h \
    %D%/team.c %D%/team.h
libcore_la_SOURCES += \
    %D%/cursor.c %D%/cursor.h \
    %D%/evaluate.c %D%/evaluate.h \
    %D%/feed.c %D%/feed.h \
    %D%/parallel_for.c \
    %D%/relay.c %D%/relay.h \
    %D%/turns.c %D%/turns.h \
    %D%/renumber.c %D%/renumber.h
libcore_la_SOURCES += \
    %D%/profile.c %D%/profile.h %D%/profile_data.h %D%/profile_print.c \
    %D%/profile_text.c %D%/profile_text.h
libcore_la_SOURCES += %D%/tiled.c %D%/tiled.h
libcore_la_SOURCES += %D%/kinship.c %D%/kinship.h
