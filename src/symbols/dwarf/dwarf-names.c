#include "symbols/dwarf/dwarf-names.h"

#include "symbols/elf/demangle.h"

#include <dwarf.h>

/* References in corrupt DWARF can form cycles. */
static constexpr guint MAX_REFERENCE_DEPTH = 32;

typedef enum : uint8_t { LANGUAGE_OTHER, LANGUAGE_CXX, LANGUAGE_ADA } Language;

static bool follow_reference(Dwarf_Die *die, guint attribute) {
  Dwarf_Attribute reference;
  Dwarf_Die target;
  if (!dwarf_formref_die(dwarf_attr(die, attribute, &reference), &target))
    return false;
  *die = target;
  return true;
}

/* Returns the DIE that declares the function `die` in its enclosing scope. */
static Dwarf_Die find_declaration(Dwarf_Die die) {
  guint depth = 0;
  while (depth < MAX_REFERENCE_DEPTH &&
         (follow_reference(&die, DW_AT_abstract_origin) || follow_reference(&die, DW_AT_specification)))
    depth++;
  return die;
}

static Language get_language(Dwarf_Die *die, Dwarf_Die *declaration) {
  Dwarf_Die unit;
  int language = dwarf_diecu(declaration, &unit, NULL, NULL) ? dwarf_srclang(&unit) : -1;
  if (language < 0 && dwarf_diecu(die, &unit, NULL, NULL)) /* dwz's partial units name none */
    language = dwarf_srclang(&unit);
  switch (language) {
  case DW_LANG_C_plus_plus:
  case DW_LANG_C_plus_plus_03:
  case DW_LANG_C_plus_plus_11:
  case DW_LANG_C_plus_plus_14:
    return LANGUAGE_CXX;
  case DW_LANG_Ada83:
  case DW_LANG_Ada95:
    return LANGUAGE_ADA;
  default:
    return LANGUAGE_OTHER;
  }
}

static const char *get_linkage_name(Dwarf_Die *die) {
  const char *name = eg_dwarf_get_string_attribute(die, DW_AT_linkage_name);
  return name ? name : eg_dwarf_get_string_attribute(die, DW_AT_MIPS_linkage_name);
}

static const char *get_type_modifier(int tag) {
  switch (tag) {
  case DW_TAG_pointer_type:
    return "*";
  case DW_TAG_reference_type:
    return "&";
  case DW_TAG_rvalue_reference_type:
    return "&&";
  case DW_TAG_const_type:
    return " const";
  case DW_TAG_volatile_type:
    return " volatile";
  case DW_TAG_array_type:
    return "[]";
  case DW_TAG_restrict_type:
    return "";
  default:
    return NULL;
  }
}

/* Returns a name for the unnamed class `die`, made of its source position. */
static char *format_positional_name(const char *kind, Dwarf_Die *die) {
  return g_strdup_printf("{%s at %u:%u}", kind, eg_dwarf_get_number_attribute(die, DW_AT_decl_line),
                         eg_dwarf_get_number_attribute(die, DW_AT_decl_column));
}

static void append_type_name(GString *name, Dwarf_Die die) {
  gssize start = (gssize)name->len;
  const char *base = "void";
  for (guint depth = 0; depth < MAX_REFERENCE_DEPTH && follow_reference(&die, DW_AT_type); depth++) {
    const char *modifier = get_type_modifier(dwarf_tag(&die));
    if (!modifier) {
      base = dwarf_diename(&die);
      break;
    }
    g_string_insert(name, start, modifier);
  }
  /* GCC gives all lambdas of one signature the same name, so only the position distinguishes templates
   * instantiated on them. */
  g_autofree char *unnamed = !base && eg_dwarf_get_number_attribute(&die, DW_AT_decl_line)
                                 ? format_positional_name("unnamed type", &die)
                                 : NULL;
  g_string_insert(name, start, base ? base : unnamed ? unnamed : "{unnamed}");
}

static bool points_to_const(Dwarf_Die parameter) {
  bool is_pointee = false;
  for (guint depth = 0; depth < MAX_REFERENCE_DEPTH && follow_reference(&parameter, DW_AT_type); depth++) {
    if (is_pointee)
      return dwarf_tag(&parameter) == DW_TAG_const_type;
    is_pointee = dwarf_tag(&parameter) == DW_TAG_pointer_type;
  }
  return false;
}

/* Appends the parameter types, which distinguish overloads as a linkage name would. */
static void append_parameters(GString *name, Dwarf_Die *declaration) {
  bool has_parameters = false;
  bool is_const = false;
  guint n_written = 0;
  Dwarf_Die child;
  for (int end = dwarf_child(declaration, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
    bool is_pack = dwarf_tag(&child) == DW_TAG_GNU_formal_parameter_pack;
    if (dwarf_tag(&child) != DW_TAG_formal_parameter && !is_pack)
      continue;
    bool is_artificial = dwarf_hasattr(&child, DW_AT_artificial);
    is_const |= is_artificial && !has_parameters && points_to_const(child);
    has_parameters = true;
    if (is_artificial)
      continue;
    g_string_append(name, n_written++ ? ", " : "(");
    if (is_pack)
      g_string_append(name, "...");
    else
      append_type_name(name, child);
  }
  if (has_parameters)
    g_string_append(name, n_written ? ")" : "()");
  if (is_const)
    g_string_append(name, " const");
}

static void prepend_scope(GString *name, const char *scope) {
  g_string_prepend(name, "::");
  g_string_prepend(name, scope);
}

/* An unnamed class with a call operator is a lambda; its position identifies it. */
static void prepend_unnamed_class(GString *name, Dwarf_Die *class, Dwarf_Die *member) {
  Dwarf_Die *position_die = eg_dwarf_get_number_attribute(class, DW_AT_decl_line) ? class : member;
  const char *kind = g_str_has_prefix(name->str, "operator()") || strstr(name->str, "<lambda>") ||
                             g_str_has_prefix(name->str, "_FUN")
                         ? "lambda"
                         : "unnamed type";
  g_autofree char *scope = format_positional_name(kind, position_die);
  prepend_scope(name, scope);
}

/* GCC gives no linkage name to static functions, lambdas and what is instantiated on them, nor C to any. */
static char *format_qualified_name(EgDwarfReader *reader, Dwarf_Die declaration, const char *unqualified_name,
                                   Language language) {
  GString *name = g_string_new(unqualified_name);
  bool is_external = dwarf_hasattr(&declaration, DW_AT_external);
  Dwarf_Die inner = declaration;
  Dwarf_Die scope;
  for (guint depth = 0; depth < MAX_REFERENCE_DEPTH && eg_dwarf_find_parent(reader, &inner, &scope);
       depth++) {
    int tag = dwarf_tag(&scope);
    const char *scope_name = dwarf_diename(&scope);
    const char *linkage_name = tag == DW_TAG_subprogram ? get_linkage_name(&scope) : NULL;
    if (linkage_name && eg_is_mangled(linkage_name)) {
      g_autofree char *qualified_name = eg_demangle(linkage_name);
      prepend_scope(name, qualified_name);
      break;
    }
    if (scope_name)
      prepend_scope(name, scope_name);
    else if (tag == DW_TAG_namespace)
      prepend_scope(name, "(anonymous namespace)");
    else if (tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type)
      prepend_unnamed_class(name, &scope, &inner);
    inner = tag == DW_TAG_lexical_block ? scope : find_declaration(scope);
  }
  bool has_c_linkage = is_external && name->len == strlen(unqualified_name) && !strchr(unqualified_name, '<');
  if (language == LANGUAGE_CXX && !has_c_linkage)
    append_parameters(name, &declaration);
  return g_string_free(name, false);
}

/* Rust's older symbols call every closure `{{closure}}`; DWARF numbers them. */
static char *demangle_linkage_name(const char *linkage_name, const char *unqualified_name) {
  g_autofree char *name = eg_demangle(linkage_name);
  if (!g_str_has_suffix(name, "::{{closure}}") || !unqualified_name || unqualified_name[0] != '{')
    return g_steal_pointer(&name);
  return g_strdup_printf("%.*s%.*s", (int)(strlen(name) - strlen("{{closure}}")), name,
                         (int)strcspn(unqualified_name, "<"), unqualified_name);
}

static char *format_function_name(EgDwarfReader *reader, Dwarf_Die *die, Dwarf_Die declaration,
                                  Language language) {
  const char *linkage_name = get_linkage_name(die);
  const char *unqualified_name = dwarf_diename(die);
  if (linkage_name && eg_is_mangled(linkage_name)) {
    g_autofree char *name = demangle_linkage_name(linkage_name, unqualified_name);
    if (!eg_is_mangled(name) || !unqualified_name)
      return g_steal_pointer(&name);
  }
  if (!unqualified_name)
    return linkage_name ? eg_demangle(linkage_name) : NULL;
  if (language == LANGUAGE_ADA)
    return eg_demangle_ada(unqualified_name);
  if (language != LANGUAGE_CXX && !linkage_name && dwarf_hasattr(&declaration, DW_AT_external))
    return g_strdup(unqualified_name);
  return format_qualified_name(reader, declaration, unqualified_name, language);
}

/* Returns the DIE that has the position of the function's definition: for GCC's lambdas, their class. */
static Dwarf_Die find_position_die(EgDwarfReader *reader, Dwarf_Die origin, Dwarf_Die *declaration) {
  Dwarf_Die class;
  bool is_lambda = !eg_dwarf_get_number_attribute(&origin, DW_AT_decl_line) &&
                   eg_dwarf_find_parent(reader, declaration, &class) &&
                   dwarf_tag(&class) == DW_TAG_structure_type && !dwarf_diename(&class);
  return is_lambda ? class : origin;
}

EgSourceFunction *eg_dwarf_get_function(EgDwarfReader *reader, Dwarf_Die *die) {
  Dwarf_Die origin = *die;
  if (dwarf_tag(die) == DW_TAG_inlined_subroutine)
    follow_reference(&origin, DW_AT_abstract_origin);
  EgSourceFunction *cached = g_hash_table_lookup(reader->functions, origin.addr);
  if (cached)
    return cached;

  Dwarf_Die declaration = find_declaration(origin);
  Language language = get_language(die, &declaration);
  g_autofree char *name = format_function_name(reader, &origin, declaration, language);
  if (!name)
    return NULL;
  EgSourceFunction *source = g_new0(EgSourceFunction, 1);
  Dwarf_Attribute file;
  source->id = EG_INVALID_INDEX;
  source->function.name = g_string_chunk_insert(reader->strings, name);
  Dwarf_Die position_die = find_position_die(reader, origin, &declaration);
  source->function.file =
      eg_dwarf_get_file_attribute(reader, dwarf_attr_integrate(&position_die, DW_AT_decl_file, &file));
  source->function.line = eg_dwarf_get_number_attribute(&position_die, DW_AT_decl_line);

  /* An external C++ name means one function everywhere, also where only a symbol table names it. */
  const char *linkage_name = get_linkage_name(&origin);
  if (language != LANGUAGE_CXX || !linkage_name || !eg_is_mangled(linkage_name) ||
      !dwarf_hasattr_integrate(&origin, DW_AT_external)) {
    source->scope = source->function.file;
    source->scope_line = source->function.line;
  }
  g_hash_table_insert(reader->functions, origin.addr, source);
  return source;
}
