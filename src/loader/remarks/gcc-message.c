#include "loader/remarks/messages.h"

#include "symbols/elf/demangle.h"

/* A function is its declaration, then a slash and a number. */
static const struct {
  const char *start;
  const char *infix; /* between the two functions; NULL if the message names none */
  EgRemarkKind kind;
} message_patterns[] = {
    {"Inlining ", " into ", EG_REMARK_INLINED},    {"Inlined ", " into ", EG_REMARK_INLINED},
    {"not inlinable: ", " -> ", EG_REMARK_MISSED}, {"will not early inline: ", "->", EG_REMARK_DEFERRED},
    {"Not inlining: ", NULL, EG_REMARK_DEFERRED},  {"not inlining recursively: ", NULL, EG_REMARK_MISSED},
};

/* Returns the function at `*text`, terminated before the "/NUMBER" that `next` follows, and advances `*text`
 * past `next`. Returns NULL if there is none. */
static char *consume_function(char **text, const char *next) {
  for (char *slash = *text; (slash = strchr(slash, '/')); slash++) {
    char *after = slash + 1 + strspn(slash + 1, "0123456789");
    if (after > slash + 1 && g_str_has_prefix(after, next)) {
      char *function = *text;
      *slash = '\0';
      *text = after + strlen(next);
      return function;
    }
  }
  return NULL;
}

/* Clones keep their mangled names: `int _Z4stepi.part.0(int)`. With LTO, constructors and destructors are
 * only `__ct` and `__dt`, which is used only if there is no position. */
static char *get_function_name(const char *declaration, bool has_position) {
  if (!declaration ||
      (has_position && (g_str_has_prefix(declaration, "__ct") || g_str_has_prefix(declaration, "__dt"))))
    return NULL;
  const char *mangled = strstr(declaration, "_Z");
  if (mangled && (mangled == declaration || strchr(" *&:", mangled[-1]))) {
    g_autofree char *symbol = g_strndup(mangled, strcspn(mangled, "(< "));
    return eg_demangle(symbol);
  }
  GString *name = g_string_new(declaration);
  g_string_replace(name, "__builtin_", "", 1);
  return g_string_free(name, false);
}

bool eg_add_gcc_message(EgRemarks *remarks, EgRemark remark, char *message, GError **error) {
  message = g_strstrip(message);
  if (g_str_has_suffix(message, "."))
    message[strlen(message) - 1] = '\0';
  for (gsize i = 0; i < G_N_ELEMENTS(message_patterns); i++) {
    if (!g_str_has_prefix(message, message_patterns[i].start))
      continue;
    bool is_inlined = message_patterns[i].kind == EG_REMARK_INLINED;
    char *rest = message + strlen(message_patterns[i].start);
    char *first = message_patterns[i].infix ? consume_function(&rest, message_patterns[i].infix) : NULL;
    char *second = first ? consume_function(&rest, is_inlined ? "" : ", ") : NULL;
    if (message_patterns[i].infix && !second)
      return true;
    g_autofree char *caller = get_function_name(is_inlined ? second : first, remark.line != 0);
    g_autofree char *callee = get_function_name(is_inlined ? first : second, remark.line != 0);
    remark.caller = caller;
    remark.callee = callee;
    remark.kind = message_patterns[i].kind;
    /* For an inlined call GCC reports only the new size, which is not a reason. */
    remark.reason = !is_inlined ? rest : strstr(rest, "(always_inline)") ? "always_inline" : "";
    return eg_remarks_add(remarks, &remark, error);
  }
  return true;
}
