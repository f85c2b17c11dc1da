#include "symbols/providers/kallsyms.h"

#include "symbols/elf/symbol-table.h"

/* The file gives no sizes. No function is this long, so an address further from a symbol is not in it. */
static constexpr guint64 MAX_FUNCTION_SIZE = 1U << 20;

typedef struct {
  guint64 address;
  const char *name;
  const char *module;
  char type;
} Symbol;

struct EgKallsyms {
  char *text;
  Symbol *symbols;
  gsize count;
};

/* ADDRESS TYPE NAME, then for a module a tab and [MODULE]. There are 200,000 lines, and this is on the
 * critical path, so it makes no function call per character. */
static bool parse_line(char *line, char *end, Symbol *symbol) {
  guint64 address = 0;
  for (; g_ascii_isxdigit(*line); line++)
    address = address << 4 | (guint)((*line & 0xf) + 9 * (*line >> 6));
  if (!address || line[0] != ' ' || !line[1] || line[2] != ' ')
    return false;
  *symbol = (Symbol){address, line + 3, NULL, line[1]};
  while (end > symbol->name && g_ascii_isspace(end[-1]))
    *--end = '\0';
  char *module = end[-1] == ']' ? strrchr(symbol->name, '[') : NULL;
  if (module) {
    end[-1] = line[3 + strcspn(symbol->name, "\t [")] = '\0';
    symbol->module = module + 1;
  }
  return true;
}

EgKallsyms *eg_kallsyms_parse(char *text) {
  EgKallsyms *self = g_new0(EgKallsyms, 1);
  self->text = text;
  gsize capacity = 0;
  bool is_sorted = true;
  for (char *line = text, *end; line; line = text) {
    end = strchrnul(line, '\n');
    text = *end ? end + 1 : NULL;
    *end = '\0';
    EG_RESERVE(self->symbols, capacity, self->count + 1);
    Symbol *symbol = &self->symbols[self->count];
    if (parse_line(line, end, symbol))
      is_sorted &= self->count++ == 0 || symbol[-1].address <= symbol->address;
  }
  if (!is_sorted)
    g_qsort_with_data(self->symbols, (int)self->count, sizeof(Symbol), eg_compare_leading_u64_with_data,
                      NULL);
  return self;
}

void eg_kallsyms_free(EgKallsyms *self) {
  g_free(self->symbols);
  g_free(self->text);
  g_free(self);
}

guint64 eg_kallsyms_get_address(const EgKallsyms *self, const char *name) {
  for (gsize i = 0; i < self->count; i++)
    if (!self->symbols[i].module && g_str_equal(self->symbols[i].name, name))
      return self->symbols[i].address;
  return 0;
}

static bool is_function(const Symbol *symbol) {
  return strchr("tTwW", symbol->type) && !g_str_equal(symbol->name, "_etext") &&
         !g_str_equal(symbol->name, "_einittext");
}

const char *eg_kallsyms_find(const EgKallsyms *self, guint64 address, const char *module) {
  gsize end = EG_UPPER_BOUND(self->symbols, self->count, address, address);
  const char *best = NULL;
  guint best_priority = 0;
  for (gsize i = end; i-- > 0 && self->symbols[i].address == self->symbols[end - 1].address;) {
    const Symbol *alias = &self->symbols[i];
    /* Linker symbols such as __entry_text_start share addresses with functions. */
    guint priority =
        g_str_has_suffix(alias->name, "_text_start") || g_str_has_suffix(alias->name, "_text_end")
            ? 1
            : eg_get_symbol_priority(alias->name, true);
    if (priority > best_priority && is_function(alias) && address - alias->address < MAX_FUNCTION_SIZE &&
        g_strcmp0(alias->module, module) == 0) {
      best = alias->name;
      best_priority = priority;
    }
  }
  return best;
}
