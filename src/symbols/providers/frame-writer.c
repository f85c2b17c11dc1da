#include "symbols/providers/frame-writer.h"

#include "model/profile/names.h"
#include "symbols/elf/demangle.h"

EgFrameWriter eg_frame_writer_begin(EgBuilder *builder, const EgModule *module, EgCodeKind kind) {
  return (EgFrameWriter){builder, module->path, eg_builder_intern_module(builder, module), kind};
}

EgFrame eg_frame_writer_make_frame(const EgFrameWriter *self, guint32 function) {
  return (EgFrame){.function = function, .module = self->module, .diagnostic = EG_INVALID_INDEX};
}

guint32 eg_frame_writer_add_diagnostic(const EgFrameWriter *self, EgDiagnosticKind kind, EgCause cause) {
  return eg_builder_add_diagnostic(self->builder,
                                   &(EgDiagnostic){.kind = kind, .subject = self->path, .cause = cause});
}

guint32 eg_frame_writer_intern_name(const EgFrameWriter *self, const char *name, const char *scope,
                                    guint32 scope_line) {
  return eg_builder_intern_function(self->builder, &(EgFunction){.name = name, .kind = self->kind}, scope,
                                    scope_line);
}

guint32 eg_frame_writer_intern_symbol(const EgFrameWriter *self, const char *symbol, const char *scope,
                                      guint32 scope_line) {
  g_autofree char *name = eg_demangle(symbol);
  return eg_frame_writer_intern_name(self, name, scope, scope_line);
}

guint32 eg_frame_writer_intern_recorded_name(const EgFrameWriter *self, const char *name, const char *scope) {
  return eg_is_mangled(name) ? eg_frame_writer_intern_symbol(self, name, scope, 0)
                             : eg_frame_writer_intern_name(self, name, scope, 0);
}

guint32 eg_frame_writer_intern_unknown(const EgFrameWriter *self, guint64 start) {
  g_autofree char *name = eg_format_unknown_function_name(self->path, self->kind, start);
  return eg_frame_writer_intern_name(self, name, self->path, 0);
}

guint32 eg_frame_writer_intern_source_function(const EgFrameWriter *self, EgSourceFunction *source) {
  if (source->id == EG_INVALID_INDEX) {
    source->function.kind = self->kind;
    source->id =
        eg_builder_intern_function(self->builder, &source->function, source->scope, source->scope_line);
  }
  return source->id;
}

void eg_frame_writer_write_resolved(const EgFrameWriter *self, const EgResolvedAddress *resolved,
                                    EgFrame concrete_frame) {
  guint32 n_frames = MAX(resolved->n_inline_frames, 1);
  g_autofree EgFrame *frames = g_new(EgFrame, n_frames);
  frames[0] = concrete_frame;
  for (guint32 i = 0; i < resolved->n_inline_frames; i++) {
    const EgSourceFrame *source = &resolved->inline_frames[i];
    if (i > 0) {
      frames[i] = eg_frame_writer_make_frame(
          self, source->function ? eg_frame_writer_intern_source_function(self, source->function)
                                 : eg_frame_writer_intern_unknown(self, 0));
      frames[i].status = EG_STATUS_INLINED;
      frames[i].is_reinlined_part = source->is_reinlined_part && frames[i].function == frames[i - 1].function;
    }
    frames[i].file = source->file;
    frames[i].line = source->line;
    frames[i].column = source->column;
  }
  eg_builder_set_frames(self->builder, resolved->location, frames, n_frames);
  eg_builder_set_location_address(self->builder, resolved->location, resolved->address);
}

void eg_frame_writer_write_unresolved(const EgFrameWriter *self, const EgResolvedAddress *unresolved,
                                      guint32 diagnostic) {
  EgFrame frame = eg_frame_writer_make_frame(
      self, unresolved->recorded_name
                ? eg_frame_writer_intern_recorded_name(self, unresolved->recorded_name, self->path)
                : eg_frame_writer_intern_unknown(self, 0));
  frame.diagnostic = diagnostic;
  eg_builder_set_frames(self->builder, unresolved->location, &frame, 1);
}
