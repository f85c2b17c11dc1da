#include "loader/collapsed/frames.h"

#include "base/id-map.h"

typedef struct {
  const char *name;
  const char *file;
  guint32 line;
  EgCodeKind kind;
  bool is_inlined;
  guint32 set_parent; /* union-find parent; the frames of one function form a set */
} TextFrame;

static bool strip_suffix(GString *text, const char *suffix) {
  gsize length = strlen(suffix);
  if (text->len <= length || memcmp(text->str + text->len - length, suffix, length) != 0)
    return false;
  g_string_truncate(text, text->len - length);
  return true;
}

/* Removes ` (file:line)` from the end of `text`. The file name may contain spaces and parentheses. */
static void strip_position(EgBuilder *builder, GString *text, TextFrame *frame) {
  char *colon = strrchr(text->str, ':');
  gsize n_digits = colon ? strspn(colon + 1, "0123456789") : 0;
  if (n_digits == 0 || n_digits > 9 || !g_str_equal(colon + 1 + n_digits, ")"))
    return;
  char *opening = NULL;
  int depth = 0;
  for (char *at = colon; at > text->str + 1 && depth >= 0; at--) {
    depth += (*at == ')') - (*at == '(');
    if (at[0] == '(' && at[-1] == ' ' && (depth < 0 || !opening))
      opening = at;
  }
  if (!opening || opening + 1 == colon)
    return;
  frame->line = (guint32)g_ascii_strtoull(colon + 1, NULL, 10);
  *colon = '\0';
  frame->file = eg_builder_intern_string(builder, opening + 1);
  g_string_truncate(text, (gsize)(opening - 1 - text->str));
}

static TextFrame parse_frame(EgBuilder *builder, const char *bytes, gsize length) {
  g_autoptr(GString) text = g_string_new_len(bytes, (gssize)length);
  TextFrame frame = {.kind = g_str_equal(bytes, EG_NO_STACK_NAME) ? EG_CODE_MARKER : EG_CODE_NATIVE};
  for (;;) {
    if (strip_suffix(text, "_[i]"))
      frame.is_inlined = true;
    else if (strip_suffix(text, "_[k]"))
      frame.kind = EG_CODE_KERNEL;
    else if (strip_suffix(text, "_[j]"))
      frame.kind = EG_CODE_JIT;
    else
      break;
  }
  strip_position(builder, text, &frame);
  frame.name = eg_builder_intern_string(builder, text->str);
  return frame;
}

static guint32 find_representative(TextFrame *frames, guint32 index) {
  while (frames[index].set_parent != index)
    index = frames[index].set_parent = frames[frames[index].set_parent].set_parent;
  return index;
}

static void merge_sets(TextFrame *frames, guint32 first, guint32 second) {
  first = find_representative(frames, first);
  second = find_representative(frames, second);
  frames[MAX(first, second)].set_parent = MIN(first, second);
}

static guint32 intern_key(EgInterner *keys, const TextFrame *frame, EgCodeKind kind) {
  gsize key[] = {(gsize)frame->name, (gsize)frame->file, frame->file ? 0 : kind};
  return eg_interner_add(keys, key, sizeof key);
}

/* Functions of one name in different files are distinct, like Python's many `__init__`. Without a file, the
 * code kind distinguishes them. `_[i]` hides the kind, so an inlined frame merges with a called one of any
 * kind. */
static void merge_by_file(TextFrame *frames, guint32 count) {
  g_autoptr(EgInterner) keys = eg_interner_new();
  g_autofree guint32 *first_frames = g_new(guint32, count);
  g_autoptr(GHashTable) called_kinds = g_hash_table_new(NULL, NULL); /* name -> a bit for each kind */
  for (guint32 i = 0; i < count; i++) {
    if (frames[i].file || frames[i].is_inlined)
      continue;
    guint kinds = GPOINTER_TO_UINT(g_hash_table_lookup(called_kinds, frames[i].name));
    g_hash_table_insert(called_kinds, (gpointer)frames[i].name,
                        GUINT_TO_POINTER(kinds | 1U << frames[i].kind));
  }
  for (guint32 i = 0; i < count; i++) {
    bool hides_kind = frames[i].is_inlined && frames[i].kind == EG_CODE_NATIVE;
    guint kinds = hides_kind ? GPOINTER_TO_UINT(g_hash_table_lookup(called_kinds, frames[i].name)) : 0;
    guint32 n_keys = eg_interner_get_count(keys);
    guint32 id = intern_key(keys, &frames[i], kinds ? (EgCodeKind)g_bit_nth_lsf(kinds, -1) : frames[i].kind);
    if (id == n_keys)
      first_frames[id] = i;
    frames[i].set_parent = first_frames[id];
  }
}

/* A compiled function can run lines of several files, or of none. One name under one caller is one function.
 */
static void merge_by_caller(TextFrame *frames, const EgProfile *profile) {
  g_auto(EgIdMap) callees;
  eg_id_map_init(&callees);
  g_autofree guint32 *canonical_stacks =
      g_new0(guint32, profile->n_stacks); /* the first stack with the same names */
  for (guint32 i = 1; i < profile->n_stacks; i++) {
    const EgStack *stack = &profile->stacks[i];
    const TextFrame *frame = &frames[stack->location];
    canonical_stacks[i] = eg_id_map_intern(&callees, canonical_stacks[stack->parent], (gsize)frame->name, i);
    guint32 first = profile->stacks[canonical_stacks[i]].location;
    if (frame->kind == frames[first].kind || frame->is_inlined || frames[first].is_inlined)
      merge_sets(frames, first, stack->location);
  }
}

void eg_collapsed_set_frames(EgBuilder *builder, const EgInterner *texts) {
  guint32 count = eg_interner_get_count(texts);
  g_autofree TextFrame *frames = g_new0(TextFrame, count + 1);
  bool has_inline_marks = false;
  bool has_files = false;
  for (guint32 i = 0; i < count; i++) {
    gsize length;
    const char *text = eg_interner_get(texts, i, &length);
    frames[i] = parse_frame(builder, text, length);
    has_inline_marks |= frames[i].is_inlined;
    has_files |= frames[i].file != NULL;
  }
  merge_by_file(frames, count);
  if (has_inline_marks && has_files)
    merge_by_caller(frames, eg_builder_peek_profile(builder));

  /* `_[i]` replaces `_[k]` and `_[j]`, so the kind may come from another frame of the function. */
  for (guint32 i = 0; i < count; i++)
    if (frames[i].kind != EG_CODE_NATIVE)
      frames[find_representative(frames, i)].kind = frames[i].kind;
  for (guint32 i = 0; i < count; i++) {
    guint32 first = find_representative(frames, i);
    EgFunction function = {.name = frames[i].name, .kind = frames[first].kind};
    EgFrame frame = {.function = eg_builder_intern_function(builder, &function, NULL, first),
                     .file = frames[i].file,
                     .line = frames[i].line,
                     .module = EG_INVALID_INDEX,
                     .diagnostic = EG_INVALID_INDEX};
    if (has_inline_marks && eg_function_is_code(&function))
      frame.status = frames[i].is_inlined ? EG_STATUS_INLINED : EG_STATUS_CALLED;
    eg_builder_set_frames(builder, i, &frame, 1);
  }
}
