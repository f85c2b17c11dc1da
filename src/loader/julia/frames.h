#pragma once

#include "loader/julia/categories.h"
#include "loader/julia/syntax.h"
#include "model/profile/builder.h"

/* Interns the (file, line, function) of each report row, and converts those to builder locations. */
typedef struct EgJuliaFrames EgJuliaFrames;

/* `builder` is borrowed, and must outlive the result. */
EgJuliaFrames *eg_julia_frames_new(EgBuilder *builder);
void eg_julia_frames_free(EgJuliaFrames *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EgJuliaFrames, eg_julia_frames_free)

/* Returns the id of the file, line and function of `row`. `is_last_partial_line` is true if the input ends
 * within `row`. */
guint32 eg_julia_frames_intern_row(EgJuliaFrames *self, const EgJuliaLine *row, bool is_last_partial_line);

/* Completes truncated names and paths, and interns the functions. Call it once, after the last
 * eg_julia_frames_intern_row() and before any location is requested. */
void eg_julia_frames_resolve_functions(EgJuliaFrames *self);

/* Returns the builder's location for row `id` of a tree report. On entry, `*category` is the category
 * inherited from the caller; on return, the one that the row's callees inherit. */
guint32 eg_julia_frames_get_location(EgJuliaFrames *self, guint32 id, EgFrameCategory *category);

/* Returns a new location for row `id` of a flat report, whose inclusive count is `count`. Each row is a
 * separate function, since the counts of a function's lines overlap. */
guint32 eg_julia_frames_get_flat_location(EgJuliaFrames *self, guint32 id, guint32 count);

/* Returns whether any interned row is native code, as with `C=true`. */
bool eg_julia_frames_has_c_frames(const EgJuliaFrames *self);
