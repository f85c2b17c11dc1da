#pragma once

#include "model/profile/builder.h"
#include "symbols/dwarf/resolved-address.h"

/* Adds the functions, diagnostics and frames of one module to a builder, for any provider. The `intern`
 * functions return a function index. */
typedef struct {
  EgBuilder *builder;
  const char *path; /* of the module */
  guint32 module;
  EgCodeKind kind;
} EgFrameWriter;

/* Adds `module` to `builder`, and returns a writer for its code of `kind`, valid as long as its `path`. */
EgFrameWriter eg_frame_writer_begin(EgBuilder *builder, const EgModule *module, EgCodeKind kind);

/* Returns a frame of `function` in the module, with no position, inline status or diagnostic. */
EgFrame eg_frame_writer_make_frame(const EgFrameWriter *self, guint32 function);

/* Returns the index of the diagnostic of `kind` and `cause` whose subject is the module. */
guint32 eg_frame_writer_add_diagnostic(const EgFrameWriter *self, EgDiagnosticKind kind, EgCause cause);

/* Interns the function `name`. `scope` and `scope_line` are as for eg_builder_intern_function(). */
guint32 eg_frame_writer_intern_name(const EgFrameWriter *self, const char *name, const char *scope,
                                    guint32 scope_line);

/* Interns the function named eg_demangle(`symbol`). */
guint32 eg_frame_writer_intern_symbol(const EgFrameWriter *self, const char *symbol, const char *scope,
                                      guint32 scope_line);

/* Interns `name`, which is either a mangled symbol or a name to keep verbatim. */
guint32 eg_frame_writer_intern_recorded_name(const EgFrameWriter *self, const char *name, const char *scope);

/* Interns the unnamed function at the address `start`, or, if that is 0, all unnamed code of the module. */
guint32 eg_frame_writer_intern_unknown(const EgFrameWriter *self, guint64 start);

/* Interns `source`, and caches the index in its `id`. */
guint32 eg_frame_writer_intern_source_function(const EgFrameWriter *self, EgSourceFunction *source);

/* Sets the frames of the location of `resolved` to `concrete_frame` and the frames inlined into it, with the
 * positions of its `inline_frames`. Also sets the location's address. */
void eg_frame_writer_write_resolved(const EgFrameWriter *self, const EgResolvedAddress *resolved,
                                    EgFrame concrete_frame);

/* Sets the location of `unresolved` to one frame, with its `recorded_name` or else no name, and `diagnostic`,
 * which may be EG_INVALID_INDEX. */
void eg_frame_writer_write_unresolved(const EgFrameWriter *self, const EgResolvedAddress *unresolved,
                                      guint32 diagnostic);
