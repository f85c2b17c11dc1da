#pragma once

#include "base/ranges.h"

/* The code symbols of a file in the format of /proc/kallsyms. */
typedef struct EgKallsyms EgKallsyms;

/* Parses `text`, and takes ownership of it. Invalid lines are ignored. */
EgKallsyms *eg_kallsyms_parse(char *text);
void eg_kallsyms_free(EgKallsyms *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EgKallsyms, eg_kallsyms_free)

/* Returns the address of the symbol `name` of the kernel image, or 0 if it is absent or hidden. */
guint64 eg_kallsyms_get_address(const EgKallsyms *self, const char *name);

/* Returns the name of the function at `address`, valid as long as `self`, or NULL if there is none in
 * `module`, which is NULL for the kernel image. */
const char *eg_kallsyms_find(const EgKallsyms *self, guint64 address, const char *module);
