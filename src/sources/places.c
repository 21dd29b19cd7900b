#include "sources/places.h"

static bool keeps_a_prefix(const rill_stage *stage) {
    if (stage->traits & RILL_STAGE_SLICES) return !stage->skip;
    return stage->needless || (stage->traits & (RILL_STAGE_ONE_TO_ONE | RILL_STAGE_KEEPS_PREFIX));
}

bool rill_leaves_gaps(const rill_pipeline *p) {
    for (size_t i = p->stage_count; i--;) {
        if (p->stages[i]->traits & RILL_STAGE_RENUMBERS) return false;
        if (!keeps_a_prefix(p->stages[i])) return true;
    }
    return p->source->leaves_gaps;
}

bool rill_misplaces(const rill_pipeline *p) {
    for (size_t i = 0; i < p->stage_count; i++)
        if (p->stages[i]->traits & RILL_STAGE_RENUMBERS) return false;
    return p->source->misplaces;
}
