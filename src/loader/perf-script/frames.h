#pragma once

#include "base/span.h"
#include "model/profile/builder.h"

/* The distinct frames of a `perf script` text. Each is parsed once, however often it is printed. */
typedef struct EgScriptFrames EgScriptFrames;

/* One frame of a sample, as the ids of its texts. */
typedef struct {
  guint32 text;
  guint32 source_line; /* or EG_INVALID_INDEX */
} EgScriptFrame;

/* Returns a new, empty set that borrows `builder`. */
EgScriptFrames *eg_script_frames_new(EgBuilder *builder);
void eg_script_frames_free(EgScriptFrames *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EgScriptFrames, eg_script_frames_free)

/* Interns the frame line `text`, and returns its id for EgScriptFrame.text. */
guint32 eg_script_frames_add_text(EgScriptFrames *self, EgSpan text);

/* Interns the source line `text`, and returns its id for EgScriptFrame.source_line. */
guint32 eg_script_frames_add_source_line(EgScriptFrames *self, EgSpan text);

/* Writes the locations of the `depth` frames of `chain` to `locations`. `chain` starts at the leaf, and
 * `locations` at the root. */
void eg_script_frames_get_locations(EgScriptFrames *self, const EgScriptFrame *chain, guint32 depth,
                                    guint32 *locations);

/* Sets the frames of all locations. Call it after the last sample, since they depend on the `(inlined)` marks
 * of the entire file. */
void eg_script_frames_finish(EgScriptFrames *self);
