#pragma once

#include <glib.h>

/* Symbol names. The caller frees each returned string with g_free(). */

/* Returns the name of the function that `symbol` belongs to: demangled if possible, and without version and
 * clone suffixes. */
char *eg_demangle(const char *symbol);

/* Returns `symbol`, still mangled, without suffixes such as `@GLIBC_2.34`, `.cold` and `.part.0`. */
char *eg_strip_symbol_suffixes(const char *symbol);

/* Returns `symbol` demangled as Ada, whose mangling is indistinguishable from C names; or else a copy. */
char *eg_demangle_ada(const char *symbol);

/* Returns whether `symbol` has the prefix of a mangled C++, Rust or D name. */
bool eg_is_mangled(const char *symbol);

/* Returns whether `symbol` is mangled by Free Pascal's rules. */
bool eg_is_pascal_symbol(const char *symbol);
