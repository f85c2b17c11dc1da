#include "model/diff/function-matching.h"

#include "base/text.h"
#include "model/diff/shared-modules.h"

/* Functions are sorted by name, then file, then line. Where one name stands for several, the file tells them
 * apart; where that does not, their order does, provided that both builds have equally many; else their
 * lines do, allowing for how far the code above them moved. */
typedef struct {
  char *name; /* without what changes when lines move */
  const char *path;
  const char *file; /* see choose_files(); may be NULL */
  const EgFunction *function;
  const char *module; /* the path of a module that it runs in, or NULL */
  bool is_after;
  bool is_in_shared_build; /* it has a definition, and runs only in modules that both profiles have */
  guint32 *id;
  gint64 line; /* where it is, or is expected to be, in the later build */
} Entry;

static bool is_main_thread_of_only_process(const EgProfile *profile, const char *name) {
  bool is_found = false;
  for (guint32 i = 0; i < profile->n_threads; i++) {
    const EgThread *thread = &profile->threads[i];
    if (thread->pid != profile->threads[0].pid)
      return false;
    is_found |= thread->tid == thread->pid && thread->name == name;
  }
  return is_found;
}

/* Two builds are often two files, such as app-old and app-new. Returns the function index of the command that
 * names the program, or EG_INVALID_INDEX if there may be several programs. */
static guint32 find_program_command(const EgProfile *profile) {
  guint32 command_count = 0;
  guint32 last = EG_INVALID_INDEX;
  for (guint32 i = 0; i < profile->n_functions; i++) {
    if (profile->functions[i].kind != EG_CODE_COMMAND)
      continue;
    if (is_main_thread_of_only_process(profile, profile->functions[i].name))
      return i;
    command_count++;
    last = i;
  }
  return command_count == 1 ? last : EG_INVALID_INDEX;
}

/* `renamed_command` is a function to match whatever its name, or EG_INVALID_INDEX. */
static void add_entries(GArray *entries, const EgProfile *profile, const EgProfile *other, Entry defaults,
                        guint32 renamed_command) {
  g_autoptr(GRegex) positions = g_regex_new(" at \\d+:\\d+\\}", 0, 0, NULL);
  guint first = entries->len;
  for (guint32 i = 0; i < profile->n_functions; i++) {
    const EgFunction *function = &profile->functions[i];
    char *name = strstr(function->name, " at ")
                     ? g_regex_replace_literal(positions, function->name, -1, 0, "}", 0, NULL)
                     : NULL;
    Entry entry = {.name = name ? name : g_strdup(i == renamed_command ? "" : function->name),
                   .path = function->file,
                   .function = function,
                   .is_after = defaults.is_after,
                   .is_in_shared_build = function->file != NULL,
                   .id = &defaults.id[i],
                   .line = function->line};
    *entry.id = EG_INVALID_INDEX;
    g_array_append_val(entries, entry);
  }
  g_autofree bool *is_shared_module = eg_flag_shared_modules(profile, other);
  for (guint32 i = 0; i < profile->n_frames; i++) {
    const EgFrame *frame = &profile->frames[i];
    Entry *entry = &g_array_index(entries, Entry, first + frame->function);
    entry->is_in_shared_build &= frame->module != EG_INVALID_INDEX && is_shared_module[frame->module];
    /* A collapsed file does not say where a function is defined, but its frames name a file that it ran in.
     */
    if (!entry->path)
      entry->path = frame->file;
    if (frame->module != EG_INVALID_INDEX)
      entry->module = profile->modules[frame->module].path;
  }
}

static const char *get_source_or_module_path(const Entry *entry) {
  return entry->path ? entry->path : entry->module;
}

/* Builds may be in different directories, but one build can have many files called `mod.rs` or `__init__.py`.
 * Without a source file, the module distinguishes functions, unless it was renamed. */
static void choose_files(Entry *entries, guint count) {
  g_autoptr(GHashTable) before = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) after = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < count; i++)
    if (get_source_or_module_path(&entries[i]))
      g_hash_table_add(entries[i].is_after ? after : before,
                       (gpointer)get_source_or_module_path(&entries[i]));
  for (guint i = 0; i < count; i++) {
    const char *path = get_source_or_module_path(&entries[i]);
    if (path && g_hash_table_contains(entries[i].is_after ? before : after, path))
      entries[i].file = path;
    else if (entries[i].path)
      entries[i].file = eg_path_get_basename(path);
  }
}

static int compare_names(const Entry *first, const Entry *second) {
  return strcmp(first->name, second->name);
}

static int compare_files(const Entry *first, const Entry *second) {
  int order = compare_names(first, second);
  return order ? order : g_strcmp0(first->file, second->file);
}

static int compare_entries(gconstpointer a, gconstpointer b) {
  const Entry *first = a;
  const Entry *second = b;
  int order = compare_files(first, second);
  order = order ? order : second->is_after - first->is_after;
  order = order ? order : g_strcmp0(first->path, second->path);
  order = order ? order : EG_COMPARE(first->function->line, second->function->line);
  return order ? order : strcmp(first->function->name, second->function->name);
}

static guint get_run_length(const Entry *entries, guint count, int (*compare)(const Entry *, const Entry *)) {
  guint length = 1;
  while (length < count && compare(entries, entries + length) == 0)
    length++;
  return length;
}

static bool has_same_definition(const Entry *first, const Entry *second) {
  return first->function->line == second->function->line &&
         g_strcmp0(first->function->file, second->function->file) == 0 &&
         g_str_equal(first->function->name, second->function->name);
}

/* Within one build, a function cannot have moved: two definitions are two functions. */
static void add_pair(EgBuilder *builder, const Entry *first, const Entry *second) {
  if (second && first->is_in_shared_build && second->is_in_shared_build &&
      !has_same_definition(first, second)) {
    add_pair(builder, first, NULL);
    add_pair(builder, second, NULL);
    return;
  }
  const Entry *representative = second && second->is_after ? second : first;
  *first->id = eg_builder_intern_function(builder, representative->function, NULL,
                                          eg_builder_peek_profile(builder)->n_functions);
  if (second)
    *second->id = *first->id;
}

/* Entries of one name and file: those of `after`, then those of `before`. */
static void match_in_file(EgBuilder *builder, const Entry *entries, guint count) {
  guint n_after = 0;
  while (n_after < count && entries[n_after].is_after)
    n_after++;
  guint candidate = n_after;
  for (guint i = 0; i < n_after; i++) {
    while (2 * n_after != count && candidate < count && entries[candidate].line < entries[i].line)
      add_pair(builder, &entries[candidate++], NULL);
    bool is_matched =
        candidate < count && (2 * n_after == count || entries[candidate].line == entries[i].line);
    add_pair(builder, &entries[i], is_matched ? &entries[candidate++] : NULL);
  }
  while (candidate < count)
    add_pair(builder, &entries[candidate++], NULL);
}

static bool is_sole_pair(const Entry *entries, guint count) {
  return count == 2 && entries[0].is_after != entries[1].is_after;
}

/* A function that its name alone matches shows how far the lines below it moved. */
typedef struct {
  guint64 position; /* in the earlier build: file << 32 | line */
  gint64 shift;
} LineShift;

static guint64 get_position(EgInterner *files, const Entry *entry) {
  return (guint64)eg_interner_add(files, entry->file, strlen(entry->file)) << 32 | entry->function->line;
}

static void shift_moved_lines(Entry *entries, guint count) {
  g_autoptr(EgInterner) files = eg_interner_new();
  g_autofree LineShift *shifts = g_new(LineShift, count + 1);
  gsize shift_count = 0;
  for (guint i = 0, length; i < count; i += length) {
    const Entry *pair = entries + i; /* Within one file, the later build comes first. */
    length = get_run_length(pair, count - i, compare_files);
    if (is_sole_pair(pair, length) && pair[0].line && pair[1].line)
      shifts[shift_count++] = (LineShift){get_position(files, &pair[1]), pair[0].line - pair[1].line};
  }
  qsort(shifts, shift_count, sizeof *shifts, eg_compare_leading_u64);
  for (guint i = 0; i < count; i++) {
    if (entries[i].is_after || !entries[i].line)
      continue;
    guint64 position = get_position(files, &entries[i]);
    gsize n_above = EG_UPPER_BOUND(shifts, shift_count, position, position);
    if (n_above > 0 && shifts[n_above - 1].position >> 32 == position >> 32)
      entries[i].line += shifts[n_above - 1].shift;
  }
}

static void match_by_name(EgBuilder *builder, const Entry *entries, guint count) {
  if (is_sole_pair(entries, count)) {
    add_pair(builder, &entries[0], &entries[1]);
    return;
  }
  for (guint i = 0, length; i < count; i += length)
    match_in_file(builder, entries + i, length = get_run_length(entries + i, count - i, compare_files));
}

/* Pairs the functions that have the same definition in the same build, and removes their entries. */
static void match_in_shared_builds(EgBuilder *builder, GArray *array) {
  g_autoptr(GHashTable) earlier = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < array->len; i++) {
    const Entry *entry = &g_array_index(array, Entry, i);
    if (!entry->is_in_shared_build)
      continue;
    g_autofree char *key =
        g_strdup_printf("%s\n%s\n%u", entry->function->name, entry->function->file, entry->function->line);
    const Entry *partner = entry->is_after ? g_hash_table_lookup(earlier, key) : NULL;
    if (partner && *partner->id == EG_INVALID_INDEX)
      add_pair(builder, partner, entry);
    else if (!entry->is_after)
      g_hash_table_insert(earlier, g_steal_pointer(&key), (gpointer)entry);
  }
  for (guint i = array->len; i-- > 0;)
    if (*g_array_index(array, Entry, i).id != EG_INVALID_INDEX)
      g_array_remove_index_fast(array, i);
}

static void entry_clear(gpointer entry) {
  g_free(((Entry *)entry)->name);
}

void eg_match_functions(EgBuilder *builder, const EgProfile *before, const EgProfile *after,
                        guint32 *before_ids, guint32 *after_ids) {
  guint32 commands[] = {find_program_command(before), find_program_command(after)};
  if (commands[0] == EG_INVALID_INDEX || commands[1] == EG_INVALID_INDEX)
    commands[0] = commands[1] = EG_INVALID_INDEX;
  g_autoptr(GArray) array = g_array_new(false, false, sizeof(Entry));
  g_array_set_clear_func(array, entry_clear);
  add_entries(array, before, after, (Entry){.id = before_ids}, commands[0]);
  add_entries(array, after, before, (Entry){.is_after = true, .id = after_ids}, commands[1]);
  choose_files((Entry *)array->data, array->len);
  match_in_shared_builds(builder, array);
  g_array_sort(array, compare_entries);
  shift_moved_lines((Entry *)array->data, array->len);
  const Entry *entries = (const Entry *)array->data;
  for (guint i = 0, length; i < array->len; i += length)
    match_by_name(builder, entries + i, length = get_run_length(entries + i, array->len - i, compare_names));
}
