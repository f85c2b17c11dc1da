#include "loader/perf-script/frame-text.h"

static const char *intern_known_text(EgBuilder *builder, EgSpan text) {
  g_autofree char *copy = eg_span_dup(eg_span_trim(text));
  return *copy && !g_str_equal(copy, "[unknown]") ? eg_builder_intern_string(builder, copy) : NULL;
}

/* Without a call chain, these fields follow on the frame's own line. */
static void strip_trailing_fields(EgSpan *text) {
  static const char *const field_prefixes[] = {" ABI:", " ilen:", " insn:", " \t IPC:", "  0x", ") 0x"};
  for (gsize i = 0; i < G_N_ELEMENTS(field_prefixes); i++) {
    const char *field = eg_span_find(*text, field_prefixes[i]);
    text->end = field ? field + (*field == ')') : text->end;
  }
}

/* The module is in the last parentheses. It can contain nested ones, as in `(/bin/app (deleted))`, and so can
 * the symbol. */
static EgSpan strip_module(EgSpan *text) {
  int depth = 0;
  for (const char *at = text->end; eg_span_ends_with(*text, ")") && --at > text->start;) {
    depth += (*at == ')') - (*at == '(');
    if (depth > 0)
      continue;
    if (at[-1] != ' ')
      break;
    EgSpan module = {at + 1, text->end - 1};
    text->end = at - 1;
    return module;
  }
  return (EgSpan){text->end, text->end};
}

EgFrameText eg_script_parse_frame(EgBuilder *builder, EgSpan text) {
  EgFrameText frame = {0};
  text = eg_span_trim(text);
  eg_span_consume_number(&text, 16, &frame.address);
  strip_trailing_fields(&text);
  frame.has_inline_mark = eg_span_strip_suffix(&text, " (inlined)");
  EgSpan module = frame.has_inline_mark ? (EgSpan){text.end, text.end} : strip_module(&text);
  guint64 module_offset;
  eg_span_strip_number(&module, "+0x", 16, &module_offset);
  frame.module = intern_known_text(builder, module);
  frame.is_unmapped = !frame.module && !eg_span_is_empty(module);
  frame.has_offset = eg_span_strip_number(&text, "+0x", 16, &frame.offset);
  frame.symbol = intern_known_text(builder, text);
  return frame;
}

/* Where perf knows no line, it prints `??:0`, `:0` or `MODULE[ADDRESS]`. */
EgSourceLineText eg_script_parse_source_line(EgBuilder *builder, EgSpan text) {
  strip_trailing_fields(&text);
  EgSourceLineText source = {.has_inline_mark = eg_span_strip_suffix(&text, " (inlined)")};
  guint64 line;
  if (eg_span_strip_number(&text, ":", 10, &line) && line <= G_MAXUINT32 && !eg_span_ends_with(text, "??")) {
    source.file = intern_known_text(builder, text);
    source.line = (guint32)line;
  }
  return source;
}

EgCodeKind eg_script_get_code_kind(const EgFrameText *frame) {
  const char *module = frame->module ? frame->module : "";
  const char *base = strrchr(module, '/') ? strrchr(module, '/') + 1 : module;
  if ((g_str_has_prefix(base, "perf-") && g_str_has_suffix(base, ".map")) ||
      g_str_has_prefix(base, "jitted-") || g_str_has_prefix(base, "[JIT]"))
    return EG_CODE_JIT;
  bool is_kernel_address = frame->address >> 56 == 0xff && frame->address != EG_UNWINDING_FAILED;
  return is_kernel_address || g_str_has_prefix(base, "[kernel.") || g_str_has_prefix(base, "[guest.kernel") ||
                 g_str_has_prefix(base, "vmlinux") || g_str_has_suffix(base, ".ko") || strstr(base, ".ko.")
             ? EG_CODE_KERNEL
             : EG_CODE_NATIVE;
}
