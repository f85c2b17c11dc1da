#include "loader/perf-script/frames.h"

#include "base/id-map.h"
#include "loader/perf-script/frame-text.h"
#include "model/profile/names.h"
#include "symbols/elf/demangle.h"

/* A frame in one role: a line of text can be an inlined copy in one sample, and a real call in the next. */
typedef struct {
  EgScriptFrame frame;
  guint32 concrete_frame; /* the text id of the concrete function at its address; its own for a real call */
  guint32 is_inlined;
} FrameUse;

typedef struct {
  EgFrameText parsed;
  FrameUse last_use; /* caches the lookup for nearly all frames */
  guint32 last_location;
} Text;

struct EgScriptFrames {
  EgBuilder *builder;
  EgInterner *text_ids;
  EgInterner *source_line_ids;
  EgInterner *use_ids;
  GArray *texts;        /* Text */
  GArray *source_lines; /* EgSourceLineText */
  GArray *locations;    /* of each use */

  GHashTable *expanded_modules; /* in which perf looked for inlined functions, as it found some */
  GHashTable *marked_names;
  GHashTable *trusted_names; /* seen as a symbol, or as truly inlined */
};

EgScriptFrames *eg_script_frames_new(EgBuilder *builder) {
  EgScriptFrames *self = g_new(EgScriptFrames, 1);
  *self = (EgScriptFrames){builder,
                           eg_interner_new(),
                           eg_interner_new(),
                           eg_interner_new(),
                           g_array_new(false, false, sizeof(Text)),
                           g_array_new(false, false, sizeof(EgSourceLineText)),
                           g_array_new(false, false, sizeof(guint32)),
                           g_hash_table_new(NULL, NULL),
                           g_hash_table_new(NULL, NULL),
                           g_hash_table_new(NULL, NULL)};
  return self;
}

void eg_script_frames_free(EgScriptFrames *self) {
  eg_interner_free(self->text_ids);
  eg_interner_free(self->source_line_ids);
  eg_interner_free(self->use_ids);
  g_array_unref(self->texts);
  g_array_unref(self->source_lines);
  g_array_unref(self->locations);
  g_hash_table_unref(self->expanded_modules);
  g_hash_table_unref(self->marked_names);
  g_hash_table_unref(self->trusted_names);
  g_free(self);
}

guint32 eg_script_frames_add_text(EgScriptFrames *self, EgSpan text) {
  guint32 id = eg_interner_add(self->text_ids, text.start, eg_span_get_length(text));
  if (id == self->texts->len)
    g_array_append_vals(
        self->texts, &(Text){eg_script_parse_frame(self->builder, text), .last_location = EG_INVALID_INDEX},
        1);
  return id;
}

guint32 eg_script_frames_add_source_line(EgScriptFrames *self, EgSpan text) {
  guint32 id = eg_interner_add(self->source_line_ids, text.start, eg_span_get_length(text));
  if (id == self->source_lines->len) {
    EgSourceLineText parsed = eg_script_parse_source_line(self->builder, text);
    g_array_append_val(self->source_lines, parsed);
  }
  return id;
}

static const EgFrameText *get_frame_text(const EgScriptFrames *self, guint32 text) {
  return &g_array_index(self->texts, Text, text).parsed;
}

static EgSourceLineText get_source_line(const EgScriptFrames *self, EgScriptFrame frame) {
  return frame.source_line == EG_INVALID_INDEX
             ? (EgSourceLineText){0}
             : g_array_index(self->source_lines, EgSourceLineText, frame.source_line);
}

static bool has_inline_mark(const EgScriptFrames *self, EgScriptFrame frame) {
  return get_frame_text(self, frame.text)->has_inline_mark || get_source_line(self, frame).has_inline_mark;
}

static guint32 intern_location(EgScriptFrames *self, FrameUse use) {
  Text *text = &g_array_index(self->texts, Text, use.frame.text);
  if (text->last_location != EG_INVALID_INDEX && memcmp(&text->last_use, &use, sizeof use) == 0)
    return text->last_location;
  guint32 id = eg_interner_add(self->use_ids, &use, sizeof use);
  if (id == self->locations->len)
    g_array_append_vals(self->locations, &(guint32){eg_builder_add_location(self->builder)}, 1);
  text->last_use = use;
  return text->last_location = g_array_index(self->locations, guint32, id);
}

/* Returns the length of the shortest prefix of `run` whose repetition equals `run`. */
static guint32 find_repeat_length(const EgScriptFrame *run, guint32 length) {
  for (guint32 period = 1; period <= length / 2; period++)
    if (length % period == 0 && memcmp(run, run + period, (length - period) * sizeof *run) == 0)
      return period;
  return length;
}

/* The frames of one address are marked, but for the last, which is the real function. perf marks that too if
 * its symbol differs from its name in DWARF; recursion through such a function then repeats the whole chain.
 */
void eg_script_frames_get_locations(EgScriptFrames *self, const EgScriptFrame *chain, guint32 depth,
                                    guint32 *locations) {
  for (guint32 first = 0, last; first < depth; first = last + 1) {
    guint64 address = get_frame_text(self, chain[first].text)->address;
    for (last = first; last + 1 < depth && has_inline_mark(self, chain[last]) &&
                       get_frame_text(self, chain[last + 1].text)->address == address;)
      last++;
    guint32 period = find_repeat_length(chain + first, last - first + 1);
    for (guint32 i = first; i <= last; i++)
      locations[depth - 1 - i] =
          intern_location(self, (FrameUse){chain[i], chain[last].text, (last - i) % period != 0});
  }
}

/* perf-map-agent joins a Java method and those inlined into it: `La/B;::run->La/B;::step`. */
static bool is_java_chain(const EgFrameText *text) {
  return text->symbol && strstr(text->symbol, "->") && strstr(text->symbol, "::") &&
         !strstr(text->symbol, "operator") && eg_script_get_code_kind(text) == EG_CODE_JIT;
}

static const char *intern_function_name(EgScriptFrames *self, const char *symbol, EgCodeKind kind) {
  if (kind == EG_CODE_JIT && !eg_is_mangled(symbol))
    return eg_builder_intern_string(self->builder, symbol);
  g_autofree char *demangled = eg_demangle(symbol);
  g_autofree char *name = g_strconcat(demangled, g_str_has_suffix(symbol, "@plt") ? "@plt" : "", NULL);
  return eg_builder_intern_string(self->builder, *name ? name : symbol);
}

static void collect_inline_marks(EgScriptFrames *self, const FrameUse *use, const char **name) {
  const EgFrameText *text = get_frame_text(self, use->frame.text);
  const EgFrameText *concrete_frame = get_frame_text(self, use->concrete_frame);
  *name =
      text->symbol ? intern_function_name(self, text->symbol, eg_script_get_code_kind(concrete_frame)) : NULL;
  if (use->is_inlined || is_java_chain(text))
    g_hash_table_add(self->expanded_modules, (gpointer)concrete_frame->module);
  if (has_inline_mark(self, use->frame))
    g_hash_table_add(self->marked_names, (gpointer)*name);
  if (use->is_inlined || !has_inline_mark(self, use->frame))
    g_hash_table_add(self->trusted_names, (gpointer)*name);
}

static guint32 add_diagnostic(EgScriptFrames *self, EgDiagnosticKind kind, const char *module) {
  return eg_builder_add_diagnostic(self->builder, &(EgDiagnostic){.kind = kind, .subject = module});
}

static void set_unknown_function(EgScriptFrames *self, const EgFrameText *text, EgCodeKind kind,
                                 EgFrame *frame) {
  static const EgDiagnosticKind causes[] = {[EG_CODE_NATIVE] = EG_DIAGNOSTIC_NO_SYMBOLS,
                                            [EG_CODE_KERNEL] = EG_DIAGNOSTIC_KERNEL_SYMBOLS,
                                            [EG_CODE_JIT] = EG_DIAGNOSTIC_JIT_SYMBOLS};
  g_autofree char *name = eg_format_unknown_function_name(text->module, kind, 0);
  EgFunction function = {.name = name, .kind = kind};
  EgDiagnosticKind cause = causes[kind];
  if (text->is_unmapped && kind == EG_CODE_NATIVE) {
    bool is_end = text->address == EG_UNWINDING_FAILED;
    function = (EgFunction){.name = is_end ? "[callers unknown]" : name, .kind = EG_CODE_MARKER};
    cause = is_end ? EG_DIAGNOSTIC_UNWINDING_FAILED : EG_DIAGNOSTIC_UNMAPPED_CODE;
  }
  frame->function = eg_builder_intern_function(self->builder, &function, NULL, 0);
  frame->diagnostic = add_diagnostic(self, cause, text->module);
}

/* A name is one function across modules if it can have been inlined or instantiated in several. A name that
 * only DWARF gives may belong to several nested functions. Their start addresses distinguish them, modulo the
 * page size because of ASLR. */
static guint32 intern_function(EgScriptFrames *self, const EgFrameText *text, const EgFunction *function) {
  bool is_shared = g_hash_table_contains(self->marked_names, function->name) ||
                   function->kind == EG_CODE_JIT || strstr(function->name, "::") ||
                   g_str_equal(function->name, "_start");
  bool is_keyed_by_start = text->has_offset && !g_hash_table_contains(self->trusted_names, function->name);
  return eg_builder_intern_function(self->builder, function, is_shared ? NULL : text->module,
                                    is_keyed_by_start ? (guint32)((text->address - text->offset) % 4096) : 0);
}

static void set_java_chain(EgScriptFrames *self, guint32 location, const char *chain, EgFrame frame) {
  g_auto(GStrv) names = g_strsplit(chain, "->", -1);
  guint count = g_strv_length(names);
  g_autofree EgFrame *frames = g_new(EgFrame, count);
  for (guint i = 0; i < count; i++) {
    EgFunction function = {.name = *names[i] ? names[i] : "[unknown]", .kind = EG_CODE_JIT};
    frames[i] = (EgFrame){.function = eg_builder_intern_function(self->builder, &function, NULL, 0),
                          .module = frame.module,
                          .diagnostic = EG_INVALID_INDEX,
                          .status = i > 0 ? EG_STATUS_INLINED : EG_STATUS_CALLED};
  }
  eg_builder_set_frames(self->builder, location, frames, count);
}

static void set_status(EgScriptFrames *self, const FrameUse *use, EgCodeKind kind, EgFrame *frame) {
  const char *module = get_frame_text(self, use->concrete_frame)->module;
  bool is_expanded = g_hash_table_contains(self->expanded_modules, module);
  if (use->is_inlined) {
    frame->status = EG_STATUS_INLINED;
  } else if (has_inline_mark(self, use->frame)) {
    frame->status = EG_STATUS_CALLED;
    frame->inference = EG_INFERENCE_PERF_NO_CONCRETE_FUNCTION;
  } else if (frame->diagnostic == EG_INVALID_INDEX && is_expanded) {
    frame->status = EG_STATUS_CALLED;
  } else if (frame->diagnostic == EG_INVALID_INDEX && kind == EG_CODE_NATIVE) {
    frame->diagnostic = add_diagnostic(self, EG_DIAGNOSTIC_INLINING_NOT_PRINTED, module);
  }
}

static void set_frames(EgScriptFrames *self, const FrameUse *use, const char *name, guint32 location) {
  const EgFrameText *text = get_frame_text(self, use->frame.text);
  const EgFrameText *concrete_frame = get_frame_text(self, use->concrete_frame);
  EgCodeKind kind = eg_script_get_code_kind(concrete_frame);
  EgSourceLineText source = get_source_line(self, use->frame);
  EgFrame frame = {
      .file = source.file, .line = source.line, .module = EG_INVALID_INDEX, .diagnostic = EG_INVALID_INDEX};
  if (concrete_frame->module)
    frame.module = eg_builder_intern_module(self->builder, &(EgModule){.path = concrete_frame->module});
  if (is_java_chain(text)) {
    set_java_chain(self, location, text->symbol, frame);
    return;
  }
  if (name)
    frame.function = intern_function(self, text, &(EgFunction){.name = name, .kind = kind});
  else
    set_unknown_function(self, concrete_frame, kind, &frame);
  frame.symbol = use->is_inlined || text->symbol == name ? NULL : text->symbol;
  set_status(self, use, kind, &frame);
  eg_builder_set_frames(self->builder, location, &frame, 1);
}

static FrameUse get_frame_use(const EgScriptFrames *self, guint32 id) {
  FrameUse use;
  memcpy(&use, eg_interner_get(self->use_ids, id, NULL), sizeof use);
  return use;
}

void eg_script_frames_finish(EgScriptFrames *self) {
  g_autofree const char **names = g_new0(const char *, self->locations->len + 1);
  for (guint32 id = 0; id < self->locations->len; id++) {
    FrameUse use = get_frame_use(self, id);
    collect_inline_marks(self, &use, &names[id]);
  }
  for (guint32 id = 0; id < self->locations->len; id++) {
    FrameUse use = get_frame_use(self, id);
    set_frames(self, &use, names[id], g_array_index(self->locations, guint32, id));
  }
}
