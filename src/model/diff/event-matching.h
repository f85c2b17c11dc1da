#pragma once

#include "model/profile/profile.h"

/* Returns the index of the event of `profile` that has samples and measures the same as `other`, an event of
 * another profile, or EG_INVALID_INDEX. An equal name is preferred. Otherwise the names may differ in their
 * sampling settings
 * (`cycles:ppp`, `cpu-clock/freq=999/`), and one may lack the privilege levels of the other (`cycles`,
 * `cycles:u`). The CPU time of perf and of pprof or gprof are one event. */
guint32 eg_find_equivalent_event(const EgProfile *profile, const EgEvent *other);
