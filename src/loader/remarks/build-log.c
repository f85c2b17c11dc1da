/* The remarks of GCC, clang, lld and rustc within arbitrary build output. */

#include "base/text.h"
#include "loader/common/lines.h"
#include "loader/common/remark-format.h"
#include "loader/remarks/messages.h"

constexpr int MAX_OPEN_DIRECTORIES = 1024;
constexpr int BINARY_PROBE_SIZE = 256;

/* The text between the position and the message. */
static const struct {
  const char *text;
  EgCompiler compiler;
} markers[] = {
    {"missed: ", EG_COMPILER_GCC},
    {"optimized: ", EG_COMPILER_GCC},
    {" inline (missed): ", EG_COMPILER_RUSTC},
    {" inline (success): ", EG_COMPILER_RUSTC},
    {" inline: ", EG_COMPILER_RUSTC},
    {"remark: ", EG_COMPILER_CLANG},
};

typedef struct {
  char *path;
  guint64 level; /* of make's recursion */
} Directory;

typedef struct {
  EgRemarks *remarks;
  GArray *directories; /* those that make or ninja has entered and not left */
} Log;

static void clear_directory(gpointer directory) {
  g_free(((Directory *)directory)->path);
}

/* `make[2]: Entering directory '/src/lib'` */
static void track_directory_change(Log *log, char *line, char *quoted, bool is_entering) {
  if (!*quoted || !quoted[1])
    return;
  char *path = quoted + 1;
  path[strlen(path) - 1] = '\0';
  const char *bracket = g_strrstr_len(line, quoted - line, "make[");
  Directory directory = {path, bracket ? g_ascii_strtoull(bracket + strlen("make["), NULL, 10) : 0};
  for (guint i = log->directories->len; i-- > 0;) {
    const Directory *open_directory = &g_array_index(log->directories, Directory, i);
    /* ninja prints no "Leaving directory". */
    if (open_directory->level == directory.level &&
        (is_entering ? !bracket : g_str_equal(open_directory->path, path))) {
      g_array_remove_index(log->directories, i);
      break;
    }
  }
  if (is_entering && log->directories->len < MAX_OPEN_DIRECTORIES) {
    directory.path = g_strdup(path);
    g_array_append_val(log->directories, directory);
  }
}

/* Returns NULL if there is none, or while a parallel make is in several directories. */
static const char *get_current_directory(const Log *log) {
  const Directory *directories = (const Directory *)log->directories->data;
  for (guint i = 1; i < log->directories->len; i++)
    if (directories[i].level <= directories[i - 1].level)
      return NULL;
  return log->directories->len ? directories[log->directories->len - 1].path : NULL;
}

/* Removes a suffix such as `:12` from `text` and returns its number, or 0 if there is none. */
static guint32 strip_last_number(char *text) {
  char *colon = strrchr(text, ':');
  guint64 number = 0;
  if (colon && g_ascii_string_to_unsigned(colon + 1, 10, 0, G_MAXUINT32, &number, NULL))
    *colon = '\0';
  return (guint32)number;
}

/* `file:line:column: `, perhaps without the column. */
static void read_position(char *text, EgRemark *remark) {
  text = g_strstrip(text);
  if (g_str_has_suffix(text, ":"))
    text[strlen(text) - 1] = '\0';
  gsize length = strlen(text);
  guint32 last = strip_last_number(text);
  gsize stripped_length = strlen(text);
  guint32 second_last = stripped_length < length ? strip_last_number(text) : 0;
  bool has_column = strlen(text) < stripped_length;
  remark->line = has_column ? second_last : last;
  remark->column = has_column ? last : 0;
  const char *note = strstr(text, "note: ");
  remark->file = !remark->line ? NULL : note ? note + strlen("note: ") : text;
}

static bool read_line(Log *log, char *line, GError **error) {
  char *found;
  if ((found = strstr(line, ": Entering directory ")) || (found = strstr(line, ": Leaving directory "))) {
    track_directory_change(log, line, strstr(found, "directory ") + strlen("directory "), found[2] == 'E');
    return true;
  }
  for (gsize i = 0; i < G_N_ELEMENTS(markers); i++) {
    if (!(found = strstr(line, markers[i].text)))
      continue;
    EgRemark remark = {.compiler = markers[i].compiler, .directory = get_current_directory(log)};
    char *message = found + strlen(markers[i].text);
    *found = '\0';
    read_position(line, &remark);
    return (remark.compiler == EG_COMPILER_GCC ? eg_add_gcc_message
                                               : eg_add_llvm_message)(log->remarks, remark, message, error);
  }
  return true;
}

static bool read_log(EgInput *input, EgRemarks *remarks, GError **error) {
  g_autoptr(GArray) directories = g_array_new(false, false, sizeof(Directory));
  g_array_set_clear_func(directories, clear_directory);
  Log log = {remarks, directories};
  g_autoptr(GString) text = g_string_new(NULL);
  GError *failure = NULL;
  for (EgLine line = {0}; !failure && eg_lines_read_next(input, &line, &failure);) {
    if (!memmem(line.text, line.length, "nlin", 4) && !memmem(line.text, line.length, "directory", 9))
      continue;
    eg_text_strip_escapes(text, line.text, line.length);
    eg_text_replace_no_break_spaces(text);
    read_line(&log, text->str, &failure);
  }
  if (failure)
    g_propagate_error(error, failure);
  return !failure;
}

/* A binary file has a NUL byte near its start. A long log can contain one later. */
static bool is_text(const char *prefix, gsize length) {
  return !memchr(prefix, '\0', MIN(length, BINARY_PROBE_SIZE));
}

const EgRemarkFormat eg_build_log_format = {is_text, read_log};
