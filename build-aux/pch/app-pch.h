/* Precompiled for the files of the window. */
#include <adwaita.h>
