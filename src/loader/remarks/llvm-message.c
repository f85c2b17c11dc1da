#include "loader/remarks/messages.h"

#include "symbols/elf/demangle.h"

#define CALLER_COST_PREFIX "Not inlining. Cost of inlining "

/* Each message consists of the callee, an infix, the caller and the reason. */
static const struct {
  const char *infix;
  EgRemarkKind kind;
} message_patterns[] = {
    {" is not inlined into ", EG_REMARK_MISSED},
    {" not inlined into ", EG_REMARK_MISSED},
    {" will not be inlined into ", EG_REMARK_MISSED},
    {" is not AlwaysInline into ", EG_REMARK_MISSED},
    {" increases the cost of inlining ", EG_REMARK_MISSED},
    {" inlined into ", EG_REMARK_INLINED},
};

static char *skip_prefix(char *text, const char *prefix) {
  return g_str_has_prefix(text, prefix) ? text + strlen(prefix) : text;
}

/* Consumes an optionally quoted symbol, and returns it demangled. */
static char *consume_function(char **text) {
  char *symbol = skip_prefix(*text, "'");
  gsize length = strcspn(symbol, symbol > *text ? "'" : " :");
  g_autofree char *copy = g_strndup(symbol, length);
  *text = symbol + length + (symbol[length] == '\'');
  return eg_demangle(copy);
}

bool eg_add_llvm_message(EgRemarks *remarks, EgRemark remark, char *message, GError **error) {
  /* What follows the reason repeats the position, or names the option that asked for the remark. */
  const char *const suffixes[] = {" at callsite ", " (hotness: ", " [-Rpass"};
  for (gsize i = 0; i < G_N_ELEMENTS(suffixes); i++) {
    char *suffix = strstr(message, suffixes[i]);
    if (suffix)
      *suffix = '\0';
  }
  bool increases_caller_cost = g_str_has_prefix(message, CALLER_COST_PREFIX);
  char *rest = skip_prefix(message, CALLER_COST_PREFIX);
  g_autofree char *callee = consume_function(&rest);
  for (gsize i = 0; i < G_N_ELEMENTS(message_patterns); i++) {
    if (!g_str_has_prefix(rest, message_patterns[i].infix))
      continue;
    rest += strlen(message_patterns[i].infix);
    g_autofree char *caller = consume_function(&rest);
    remark.caller = caller;
    remark.callee = callee;
    remark.kind = message_patterns[i].kind;
    remark.reason = increases_caller_cost
                        ? message
                        : skip_prefix(skip_prefix(skip_prefix(rest, " because "), " with "), ": ");
    return eg_remarks_add(remarks, &remark, error);
  }
  return true;
}
