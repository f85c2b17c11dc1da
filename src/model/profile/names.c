#include "model/profile/names.h"

#include "base/text.h"

constexpr guint MAX_CHARACTERS = 300;

typedef struct {
  const char *start;
  const char *end;
} Span;

static bool is_identifier_char(char character) {
  return g_ascii_isalnum(character) || character == '_' || character == '$' || (guchar)character >= 0x80;
}

/* The length of an operator's name, whose brackets need not pair up, or 0. */
static gsize get_operator_length(const char *at, const char *name_start) {
  if (*at != 'o' || strncmp(at, "operator", 8) != 0 || (at > name_start && is_identifier_char(at[-1])))
    return 0;
  static const char *const symbols[] = {"()", "[]", "<=>", "<<=", ">>=", "->*", "<<",
                                        ">>", "<=", ">=",  "->",  "<",   ">"};
  for (gsize i = 0; i < G_N_ELEMENTS(symbols); i++)
    if (strncmp(at + 8, symbols[i], strlen(symbols[i])) == 0)
      return 8 + strlen(symbols[i]);
  return is_identifier_char(at[8]) ? 0 : 8 + strspn(at + 8, "+-*/%^&|~!=,");
}

/* The end of the character, operator name or bracketed group at `at`. */
static const char *skip_token(const char *at, Span within) {
  int depth = 0;
  do {
    gsize length = get_operator_length(at, within.start);
    if (length == 0 && strchr("<([{", *at))
      depth++;
    else if (length == 0 && strchr(">)]}", *at) && !(*at == '>' && at > within.start && at[-1] == '-'))
      depth--;
    at += MAX(length, 1);
  } while (depth > 0 && at < within.end);
  return MIN(at, within.end);
}

/* Where `word` last stands outside brackets, or NULL. */
static const char *find_last(Span text, const char *word) {
  const char *found = NULL;
  gsize length = strlen(word);
  for (const char *at = text.start; at + length < text.end; at = skip_token(at, text))
    if (at > text.start && strncmp(at, word, length) == 0)
      found = at;
  return found;
}

/* Removes the last `::` component from `text` and returns it. */
static Span pop_component(Span *text) {
  const char *separator = find_last(*text, "::operator "); /* It can convert to a type with scopes. */
  if (!separator || strstr(separator, ")::") || strstr(separator, " const::"))
    separator = find_last(*text, "::");
  Span last = {separator ? separator + 2 : text->start, text->end};
  text->end = separator ? separator : text->start;
  return last;
}

/* The same, but passing over Rust's `::<T>` and the hash that ends its older symbols. */
static Span pop_name(Span *text) {
  Span last = pop_component(text);
  bool is_hash =
      last.end - last.start == 17 && *last.start == 'h' && strspn(last.start + 1, "0123456789abcdef") == 16;
  bool is_generics = *last.start == '<' && !g_str_has_prefix(last.start, "<impl ") &&
                     !g_str_has_prefix(last.start, "<lambda");
  return (is_hash || is_generics) && text->end > text->start ? pop_component(text) : last;
}

/* Rust's `<a::Type<T> as Trait>` and `<impl Trait for a::Type>` stand for `a::Type<T>`. */
static Span get_implementing_type(Span scope) {
  Span type = {scope.start + 1, scope.end - 1};
  const char *as = find_last(type, " as ");
  const char *target = find_last(type, " for ");
  if (as)
    type.end = as;
  else if (target || g_str_has_prefix(type.start, "impl "))
    type.start = MIN((target ? target : type.start) + 5, type.end);
  return type;
}

static bool is_lambda(Span component) {
  return g_str_has_prefix(component.start, "{lambda") || g_str_has_prefix(component.start, "$_") ||
         g_str_has_prefix(component.start, "'lambda");
}

/* Appends a component without its parameters, and with `arguments` in place of its template arguments. */
static void append_component(GString *result, Span component, const char *arguments) {
  if (g_str_has_prefix(component.start, "{lambda(")) {
    const char *rest = skip_token(component.start + strlen("{lambda"), component);
    g_string_append(result, "{lambda");
    g_string_append_len(result, rest, component.end - rest);
    return;
  }
  bool after_name = false;
  for (const char *at = component.start, *next; at < component.end; at = next) {
    next = skip_token(at, component);
    if (after_name && *at == '(')
      return;
    if (after_name && *at == '<')
      g_string_append(result, arguments);
    else if (!g_str_has_prefix(at, "[abi:") && !(after_name && *at == ' ' && at[1] == '<'))
      g_string_append_len(result, at, next - at);
    after_name =
        is_identifier_char(*at) || (after_name && (strchr("<[{!", *at) || (*at == ' ' && at[1] == '<')));
  }
}

/* A reference to a Rust type has methods of its own, which only brackets tell from the type's: `<&mut I>`. */
static void append_scope(GString *result, Span scope) {
  static const char *const pointers[] = {"&mut ", "&", "*mut ", "*const ", ""};
  if (scope.end - scope.start < 3 || *scope.start != '<' || scope.end[-1] != '>') {
    append_component(result, scope, "");
    return;
  }
  Span type = get_implementing_type(scope);
  const char *const *pointer = pointers;
  while (strlen(*pointer) > (gsize)(type.end - type.start) || !g_str_has_prefix(type.start, *pointer))
    pointer++;
  type.start += strlen(*pointer);
  for (const char *more; (more = find_last(type, " + "));) /* `dyn Fn + Sync` is known by its first trait. */
    type.end = more;
  g_string_append_printf(result, **pointer ? "<%s" : "%s", *pointer);
  append_component(result, pop_component(&type), "");
  g_string_append(result, **pointer ? ">" : "");
}

/* `java/util/HashMap.get` and `net/http.(*conn).serve` keep what follows the last slash. */
static void drop_package(Span *text) {
  const char *slash = find_last(*text, "/");
  if (slash && *text->start != '/' && is_identifier_char(slash[1]) &&
      !memchr(text->start, ' ', (gsize)(slash - text->start)) &&
      (memchr(slash, '.', (gsize)(text->end - slash)) || find_last((Span){slash, text->end}, "::")))
    text->start = slash + 1;
}

/* .NET's `Game.Shapes.Sphere.Intersect(Ray)` keeps its class and method, or only the method. */
static void drop_dotted_scopes(Span *text, EgNameLength length) {
  Span name = {text->start, text->start};
  while (name.end < text->end && *name.end != '(' && *name.end != ' ' && *name.end != ':')
    name.end = skip_token(name.end, *text);
  const char *dot = *name.end == '(' && is_identifier_char(*name.start) ? find_last(name, ".") : NULL;
  if (dot && dot[-1] == '.') /* `Sphere..ctor` */
    dot--;
  const char *outer = dot ? find_last((Span){name.start, dot}, ".") : NULL;
  if (outer)
    text->start = (length == EG_NAME_SHORT ? outer : dot) + 1;
}

/* Only an instance of a template has one: `std::vector<int> collect<int>(int)`. */
static void drop_return_type(Span *text) {
  const char *space = NULL;
  for (const char *at = text->start; at < text->end && !get_operator_length(at, text->start);
       at = skip_token(at, *text)) {
    if (*at == '(' && at > text->start && (at[-1] == '>' || is_identifier_char(at[-1]))) {
      text->start = space && at[-1] == '>' ? space + 1 : text->start;
      return;
    }
    space = *at == ' ' && at[1] != '<' ? at : space;
  }
}

/* A C++20 constraint follows the parameters, and has scopes of its own: `f<T>(T) requires std::integral<T>`.
 */
static Span strip_requires_clause(const char *name) {
  Span text = {name, name + strlen(name)};
  const char *clause = strstr(name, " requires ") ? find_last(text, " requires ") : NULL;
  if (clause && memchr(name, ')', (gsize)(clause - name)))
    text.end = clause;
  return text;
}

char *eg_name_shorten(const char *name, EgNameLength length) {
  Span rest = strip_requires_clause(name);
  if (g_str_has_prefix(name, "py::")) /* CPython's `py::function:file` */
    rest.end = name + 4 + strcspn(name + 4, ":");
  drop_package(&rest);
  drop_dotted_scopes(&rest, length);
  drop_return_type(&rest);
  Span own = pop_name(&rest);
  Span scope = pop_name(&rest);
  if (is_lambda(scope) && g_str_has_prefix(own.start, "operator()")) {
    own = scope;
    scope = pop_name(&rest);
  }
  if (scope.end > scope.start && strchr(";:", scope.end[-1])) /* the JVM's `Ljava/util/HashMap;::get` */
    scope.end--;

  GString *result = g_string_new(NULL);
  if (length == EG_NAME_SHORT && scope.end > scope.start && !g_str_has_prefix(scope.start, "(anonymous")) {
    const char *return_type_end = find_last(scope, " ");
    if (return_type_end && !memchr(scope.start, '(', (gsize)(return_type_end - scope.start)))
      scope.start = return_type_end + 1;
    append_scope(result, scope);
    g_string_append(result, "::");
  }
  append_component(result, own, length == EG_NAME_SHORT ? "<…>" : "");
  return g_string_free(result, false);
}

char *eg_function_get_short_name(const EgFunction *function, EgNameLength length) {
  char *name =
      eg_function_is_code(function) ? eg_name_shorten(function->name, length) : g_strdup(function->name);
  if (g_utf8_strlen(name, -1) > MAX_CHARACTERS)
    g_strlcpy(g_utf8_offset_to_pointer(name, MAX_CHARACTERS - 3), "…", sizeof "…");
  return name;
}

char *eg_name_strip_arguments(const char *name) {
  Span full_name = strip_requires_clause(name);
  GString *result = g_string_new(NULL);
  for (const char *start = name, *at = name; start < full_name.end; at = skip_token(at, full_name)) {
    if (at < full_name.end && (at == start || strncmp(at, "::", 2) != 0))
      continue;
    append_component(result, (Span){start, at}, "");
    g_string_append_len(result, at, at < full_name.end ? 2 : 0);
    if (at == full_name.end)
      break;
    start = ++at + 1;
  }
  return g_string_free(result, false);
}

bool eg_function_matches_name(const EgFunction *function, const char *name) {
  g_autofree char *stripped_name = eg_name_strip_arguments(function->name);
  g_autofree char *scoped = g_strconcat("::", name, NULL);
  g_autofree char *brief = eg_function_get_short_name(function, EG_NAME_SHORT);
  return g_str_equal(stripped_name, name) || g_str_has_suffix(stripped_name, scoped) ||
         g_str_equal(brief, name);
}

char *eg_format_unknown_function_name(const char *module, EgCodeKind kind, guint64 start) {
  const char *base = module ? eg_path_get_basename(module) : NULL;
  if (kind == EG_CODE_JIT)
    base = "JIT code";
  else if (base ? g_str_equal(base, "[kernel.kallsyms]") : kind == EG_CODE_KERNEL)
    base = "kernel";
  if (!base)
    return g_strdup("[unknown]");
  int brackets = base[0] == '[' && g_str_has_suffix(base, "]");
  int length = (int)strlen(base) - 2 * brackets;
  return start ? g_strdup_printf("[unknown %.*s+0x%" G_GINT64_MODIFIER "x]", length, base + brackets, start)
               : g_strdup_printf("[unknown %.*s]", length, base + brackets);
}

bool eg_is_entry_point_name(const char *name) {
  return g_str_equal(name, "_start");
}
