#include "symbols/elf/demangle.h"

#include <libiberty/demangle.h>

bool eg_is_mangled(const char *symbol) {
  return symbol[0] == '_' && (symbol[1] == 'Z' || (symbol[1] == 'R' && g_ascii_isupper(symbol[2])) ||
                              (symbol[1] == 'D' && g_ascii_isdigit(symbol[2])));
}

/* A bare number is not a clone suffix: `step.0` and `step.2` are different nested functions. */
static void truncate_at_suffix(char *symbol) {
  static const char *const clone_suffixes[] = {"cold", "part",       "constprop", "isra",        "lto_priv",
                                               "llvm", "localalias", "clone",     "specialized", "__uniq"};
  symbol[strcspn(symbol, "@")] = '\0';
  for (char *dot = strchr(symbol, '.'); dot; dot = strchr(dot + 1, '.')) {
    gsize length = strcspn(dot + 1, ".");
    bool is_numbered = dot[1 + length] == '.' && g_ascii_isdigit(dot[2 + length]);
    for (gsize i = 0; i < G_N_ELEMENTS(clone_suffixes); i++) {
      if (dot > symbol && length == strlen(clone_suffixes[i]) &&
          strncmp(dot + 1, clone_suffixes[i], length) == 0 &&
          (is_numbered || g_str_equal(dot, ".cold") || g_str_equal(dot, ".localalias"))) {
        *dot = '\0';
        return;
      }
    }
  }
}

char *eg_strip_symbol_suffixes(const char *symbol) {
  char *original = g_strdup(symbol);
  truncate_at_suffix(original);
  return original;
}

bool eg_is_pascal_symbol(const char *symbol) {
  return g_ascii_isupper(symbol[0]) && strstr(symbol, "_$$_");
}

/* Free Pascal writes UNIT$_$PARENT$TYPES_$$_NAME$TYPES for nested functions and methods. */
static char *demangle_pascal(const char *symbol) {
  if (!eg_is_pascal_symbol(symbol))
    return NULL;
  const char *unqualified_name = strstr(symbol, "_$$_");
  GString *name = g_string_new(NULL);
  const char *scope = strstr(symbol, "$_$");
  for (scope = scope ? scope + 3 : unqualified_name; scope < unqualified_name;) {
    gsize length = MIN(strcspn(scope, "$"), (gsize)(unqualified_name - scope));
    gsize class_suffix_length = length > 0 && scope[length - 1] == '_';
    if (length > class_suffix_length)
      g_string_append_printf(name, "%.*s::", (int)(length - class_suffix_length), scope);
    scope += length + strcspn(scope + length, "_") + 1;
  }
  unqualified_name += strlen("_$$_");
  g_string_append_len(name, unqualified_name, (gssize)strcspn(unqualified_name, "$"));
  return g_string_free(name, false);
}

char *eg_demangle(const char *symbol) {
  g_autofree char *stripped = eg_strip_symbol_suffixes(symbol);
  char *name = eg_is_mangled(stripped)
                   ? cplus_demangle(stripped, DMGL_PARAMS | DMGL_ANSI | DMGL_RET_DROP |
                                                  (stripped[1] == 'D' ? DMGL_DLANG : DMGL_AUTO))
                   : demangle_pascal(stripped);
  return name ? name : g_steal_pointer(&stripped);
}

char *eg_demangle_ada(const char *symbol) {
  g_autofree char *name = ada_demangle(symbol, DMGL_GNAT);
  if (!name || name[0] == '<')
    return g_strdup(symbol);
  GString *scoped = g_string_new(name);
  g_string_replace(scoped, ".", "::", 0);
  return g_string_free(scoped, false);
}
