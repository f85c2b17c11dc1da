#pragma once

#include "app/document/document.h"

#include <adwaita.h>

/* Activity over time for each process and thread. A drag selects a time range, and the track buttons select
 * threads. */
#define EG_TYPE_TIMELINE (eg_timeline_get_type())
G_DECLARE_FINAL_TYPE(EgTimeline, eg_timeline, EG, TIMELINE, AdwBin)

/* Binds `self` to `document`, which must outlive it. Call it once, before the first profile has loaded. */
void eg_timeline_set_document(EgTimeline *self, EgDocument *document);
