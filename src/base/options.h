#pragma once

#include <glib.h>

/* A GOptionEntry for a switch. GLib stores a gboolean through `target`, so a pointer to the smaller bool is a
 * compile error. */
#define EG_SWITCH_OPTION(name, target, description)                                                          \
  {(name), 0, 0, G_OPTION_ARG_NONE, _Generic((target), gboolean *: (target)), (description), NULL}
