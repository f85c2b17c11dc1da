#include "describe/category-text.h"

#include "describe/weight-text.h"

#include <glib/gi18n.h>

static const struct {
  const char *id;
  const char *name;
  const char *explanation;
} texts[EG_N_CATEGORIES] = {
    [EG_CATEGORY_COMPILATION] = {"compilation", N_("Compilation"),
                                 N_("The compiler ran this, for the first call with new argument types.")},
    [EG_CATEGORY_GARBAGE_COLLECTION] = {"garbage-collection", N_("Garbage collection"),
                                        N_("The garbage collector ran this, to free what was allocated.")},
    [EG_CATEGORY_DISPATCH] =
        {"dispatch", N_("Run-time dispatch"),
         N_("The method was looked up at run time, as the argument types were not inferred.")},
    [EG_CATEGORY_IDLE] = {"idle", N_("Idle"), N_("The thread was waiting for a task to run.")},
};

const char *eg_category_get_id(EgFrameCategory category) {
  return texts[category].id;
}

static const char *get_name(EgFrameCategory category) {
  return _(texts[category].name);
}

const char *eg_category_explain(EgFrameCategory category) {
  return _(texts[category].explanation);
}

char *eg_category_format_percentage(EgFrameCategory category, guint64 weight, guint64 total_weight) {
  g_autofree char *fraction = eg_format_percentage(eg_compute_fraction(weight, total_weight));
  return g_strjoin(" ", get_name(category), fraction, NULL);
}
