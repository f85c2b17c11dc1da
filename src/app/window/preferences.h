#pragma once

#include <adwaita.h>

/* The preferences window. It emits "symbol-paths-changed" when the symbol paths or the sysroot have
 * changed. */
#define EG_TYPE_PREFERENCES (eg_preferences_get_type())
G_DECLARE_FINAL_TYPE(EgPreferences, eg_preferences, EG, PREFERENCES, AdwPreferencesWindow)
