/* Groups in saved parts. */
#ifndef RILL_COLLECTORS_GROUP_SAVING_H
#define RILL_COLLECTORS_GROUP_SAVING_H

#include "collectors/group/roll.h"
#include "saved/codec.h"

void rill_groups_save(const rill_group_form *form, rill_group_tables tables, rill_encoder *out);

/* For a table that only this has filled. */
void rill_groups_load(const rill_group_form *form, rill_group_table *t, rill_decoder *in);

#endif
