#pragma once

#include "model/profile/profile.h"

/* Operations on demangled function names. The caller frees each `char *` result with g_free(). */

typedef enum : uint8_t {
  EG_NAME_SHORT, /* the innermost scope and the name: `vector::push_back`, `std::sort<…>` */
  EG_NAME_BARE,  /* the unqualified name: `push_back`, `sort` */
} EgNameLength;

/* Returns `name` without parameters, template arguments and outer scopes. */
char *eg_name_shorten(const char *name, EgNameLength length);

/* Returns the same for `function`, truncated to 300 characters. A command name or marker is only truncated.
 */
char *eg_function_get_short_name(const EgFunction *function, EgNameLength length);

/* Returns `name` with all its scopes, but without parameters and template arguments. */
char *eg_name_strip_arguments(const char *name);

/* Returns whether `name`, as typed by a user, can refer to `function`: `Node::grow` and `grow` both match
 * `demo::Node::grow(int)`. */
bool eg_function_matches_name(const EgFunction *function, const char *name);

/* Returns a name such as `[unknown libc.so.6+0x1040]` for code without a symbol. `module` is a path or NULL,
 * and `start` is the function's address or 0. */
char *eg_format_unknown_function_name(const char *module, EgCodeKind kind, guint64 start);

/* Returns whether `name` is the entry point of a process. The dynamic linker and the program each have one,
 * and both are one function, so that a process has one root. */
bool eg_is_entry_point_name(const char *name);
