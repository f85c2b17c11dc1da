/* Precompiled for every file that uses no GTK. */
#include <gio/gio.h>
