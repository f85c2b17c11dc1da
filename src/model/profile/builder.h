#pragma once

#include "model/profile/profile.h"

/* The only way to create or change a profile. The builder copies every string that it is given, and makes
 * the copy printable. One thread may use it at a time.
 *
 * Once a limit of base/limits.h is exceeded, further samples are ignored, and eg_builder_check_limits() and
 * eg_builder_finish() fail. */
typedef struct EgBuilder EgBuilder;

/* One row of the sample table. */
typedef struct {
  guint64 time;   /* nanoseconds, or 0 */
  guint64 weight; /* of all the samples of the row */
  guint32 stack;
  guint32 thread; /* or EG_INVALID_INDEX */
  guint32 event;
  guint32 repeats; /* the row's sample count, minus 1 */
} EgSample;

/* `format` is the name that reports give for the file's format. */
EgBuilder *eg_builder_new(const char *format);
void eg_builder_free(EgBuilder *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EgBuilder, eg_builder_free)

/* Returns a read-only view of the profile so far, valid until `self` is freed. Its arrays move as they grow,
 * and its derived members are not set yet. */
const EgProfile *eg_builder_peek_profile(const EgBuilder *self);

/* Returns the profile's copy of `text`, or NULL if `text` is NULL. */
const char *eg_builder_intern_string(EgBuilder *self, const char *text);

/* Metadata: each function sets, or adds to, the member of EgProfileMetadata that it names. */

void eg_builder_set_format(EgBuilder *self, const char *format);
void eg_builder_set_architecture(EgBuilder *self, const char *architecture);
void eg_builder_set_command(EgBuilder *self, const char *command);
void eg_builder_set_compiler(EgBuilder *self, EgCompiler compiler);
void eg_builder_set_rows_are_totals(EgBuilder *self, bool rows_are_totals);
void eg_builder_add_recorded_count(EgBuilder *self, guint64 count);

/* Makes the profile a comparison. It must have exactly two events when it is finished. */
void eg_builder_set_diff(EgBuilder *self, EgDiffInfo diff);

/* Events and threads. The `add` functions return the new index. */

guint32 eg_builder_add_event(EgBuilder *self, const char *name, EgUnit unit);
void eg_builder_set_event_type(EgBuilder *self, guint32 event, const char *name, EgUnit unit);

/* Declares that the file gives no sample counts for `event`. */
void eg_builder_mark_event_uncounted(EgBuilder *self, guint32 event);

/* Declares that `merged_event`, which has no samples of its own, includes those of `event`. */
void eg_builder_merge_event(EgBuilder *self, guint32 event, guint32 merged_event);

/* Sets the number of decimal places in the weights of `event`. If the event has samples, `decimals` must
 * differ from the current number by 1, and they are rescaled; the caller ensures that their sum fits. */
void eg_builder_set_decimals(EgBuilder *self, guint32 event, guint decimals);

guint32 eg_builder_add_thread(EgBuilder *self, gint32 pid, gint32 tid, const char *name);
void eg_builder_set_thread_name(EgBuilder *self, guint32 thread, const char *name);

/* Overrides the count that eg_builder_add_sample() keeps, for a format in which one sample has several rows.
 */
void eg_builder_set_thread_sample_count(EgBuilder *self, guint32 thread, guint64 sample_count);

/* Code. The `intern` functions return the index of an equal item if there is one, and otherwise add it. */

guint32 eg_builder_intern_module(EgBuilder *self, const EgModule *module);

/* Returns the index of `diagnostic`. Diagnostics of equal kind, side, subject and cause are one, and their
 * counts add up. */
guint32 eg_builder_add_diagnostic(EgBuilder *self, const EgDiagnostic *diagnostic);

/* Two functions are equal if their names, kinds, `scope` and `scope_line` are. `scope` distinguishes
 * functions of one name, as the file of a static function does; it may be NULL. */
guint32 eg_builder_intern_function(EgBuilder *self, const EgFunction *function, const char *scope,
                                   guint32 scope_line);

/* Changes the displayed name of `function`. Its identity for eg_builder_intern_function() stays the same. */
void eg_builder_set_function_name(EgBuilder *self, guint32 function, const char *name);

/* Returns a new location without frames. Stacks may use it at once; it needs frames before the profile is
 * finished. */
guint32 eg_builder_add_location(EgBuilder *self);

/* Sets the frames of `location` to copies of `frames`, which are outermost first. */
void eg_builder_set_frames(EgBuilder *self, guint32 location, const EgFrame *frames, guint32 n_frames);

/* Sets the `address` of `location`; see EgLocation. */
void eg_builder_set_location_address(EgBuilder *self, guint32 location, guint64 address);

/* Returns a new location that is not code: a command name, or a marker for `diagnostic`, which may be
 * EG_INVALID_INDEX. */
guint32 eg_builder_add_label(EgBuilder *self, const char *name, EgCodeKind kind, guint32 diagnostic);

/* Returns the location of the marker EG_NO_STACK_NAME, which is added on the first call. */
guint32 eg_builder_get_no_stack_location(EgBuilder *self);

/* Stacks and samples. */

/* Returns the stack of the `depth` entries of `locations`, which start at the root. */
guint32 eg_builder_intern_stack(EgBuilder *self, const guint32 *locations, guint32 depth);

/* Returns the stack that consists of `stack` and, as its leaf, `location`. */
guint32 eg_builder_extend_stack(EgBuilder *self, guint32 stack, guint32 location);

/* Appends `sample`, and adds it to the totals of its event and thread. */
void eg_builder_add_sample(EgBuilder *self, const EgSample *sample);

/* Side tables; see side-tables.h. */

/* Copies the `n_counts` entries of `counts`, which may be in any order. */
void eg_builder_set_call_counts(EgBuilder *self, const EgCallCount *counts, guint32 n_counts);

/* Returns a new location for a row of a flat report: one `frame`, with the row's `inclusive_count`. */
guint32 eg_builder_add_flat_report_location(EgBuilder *self, EgFrame frame, guint32 inclusive_count);

/* Copies `info`, whose strings must come from eg_builder_intern_string(). */
void eg_builder_set_call_site_info(EgBuilder *self, guint32 location, const EgCallSiteInfo *info);

/* Returns false and sets `error`, with the code EG_ERROR_LIMIT, if a limit was exceeded. */
bool eg_builder_check_limits(const EgBuilder *self, GError **error);

/* Returns a new reference to the finished profile, or NULL if a limit was exceeded. Afterwards `self` may
 * only be freed. If the environment variable EMBERGLASS_VALIDATE is set, an invalid profile aborts the
 * program; see validator.h. */
[[nodiscard]] EgProfile *eg_builder_finish(EgBuilder *self, GError **error);
