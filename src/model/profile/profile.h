#pragma once

#include "base/arrays.h"
#include "base/interner.h"
#include "model/profile/diagnostic.h"
#include "model/profile/side-tables.h"

/* A loaded profile: immutable, reference-counted, and safe to read from any thread. Only builder.h creates
 * one. Its strings are printable UTF-8 and interned, so equal strings of one profile are equal pointers.
 * A guint32 named after an array (`function`, `module`, `stack`) is an index into that array. */

/* The name of the marker frame for samples without a stack. */
#define EG_NO_STACK_NAME "[no stack]"

typedef enum : uint8_t {
  EG_STATUS_UNKNOWN,
  EG_STATUS_CALLED,
  EG_STATUS_INLINED,
  EG_N_STATUSES,
} EgInlineStatus;

/* How a frame's inline status was derived, or why it could not be, when the file does not state it. */
typedef enum : uint8_t {
  EG_INFERENCE_NONE,
  EG_INFERENCE_JULIA_SIGNATURE,
  EG_INFERENCE_JULIA_NO_SIGNATURE,
  EG_INFERENCE_TRUFFLE_TIER,
  EG_INFERENCE_PERF_NO_CONCRETE_FUNCTION,
  EG_INFERENCE_RESTORED_TAIL_CALLER,
  EG_INFERENCE_RESTORED_WITHOUT_DEBUG_INFO,
  EG_N_INFERENCES,
} EgInference;

typedef enum : uint8_t {
  EG_CODE_NATIVE,
  EG_CODE_KERNEL,
  EG_CODE_JIT,
  EG_CODE_COMMAND, /* not code: the name of the process or thread */
  EG_CODE_MARKER,  /* not code: a placeholder for frames that the recording lacks, such as [truncated] */
} EgCodeKind;

/* The service of a language runtime that a frame belongs to. */
typedef enum : uint8_t {
  EG_CATEGORY_NONE,
  EG_CATEGORY_COMPILATION,
  EG_CATEGORY_GARBAGE_COLLECTION,
  EG_CATEGORY_DISPATCH,
  EG_CATEGORY_IDLE,
  EG_N_CATEGORIES,
} EgFrameCategory;

typedef enum : uint8_t {
  EG_UNIT_SAMPLES,
  EG_UNIT_NANOSECONDS,
  EG_UNIT_EVENTS,
  EG_UNIT_BYTES,
} EgUnit;

typedef struct {
  const char *name;
  EgUnit unit;
  guint decimals; /* weights are in units of 10^-decimals */
  /* The event that sums this one over the core types of a hybrid CPU, or EG_INVALID_INDEX. */
  guint32 merged_into;
  bool is_merged;    /* other events are merged into this one, and no sample refers to it */
  bool is_uncounted; /* the file has weights but no sample counts; `n_samples` is then only 0 or not 0 */
  guint64 n_samples;
  guint64 total; /* the sum of its samples' weights */
} EgEvent;

typedef struct {
  gint32 pid;
  gint32 tid;
  const char *name;
  guint64 n_samples;
} EgThread;

typedef struct {
  const char *path;       /* as recorded */
  const char *build_id;   /* or NULL */
  const char *binary;     /* the path of the file that was read, or NULL */
  const char *debug_file; /* or NULL */
  guint64 binary_stamp;   /* see eg_elf_file_get_stamp() */
  guint64 build_hash; /* see eg_elf_file_hash_build(); 0 unless loaded for a comparison and without a recorded
                        build id */
} EgModule;

/* One identity for all the inlined copies and clones of a function. */
typedef struct {
  const char *name;
  const char *file; /* where it is defined; NULL if and only if `line` is 0 */
  guint32 line;
  EgCodeKind kind;
} EgFunction;

/* A function, and the source position where it was executing. */
typedef struct {
  const char *file;   /* NULL if and only if `line` is 0 */
  const char *symbol; /* the ELF symbol of a real call, or NULL */
  guint32 function;
  guint32 line;
  guint32 column;
  guint32 module;     /* or EG_INVALID_INDEX */
  guint32 diagnostic; /* or EG_INVALID_INDEX */
  EgInlineStatus status;
  EgInference inference;
  EgFrameCategory category;
  bool is_restored;               /* inserted by a comparison; see model/diff/tail-calls.h */
  bool is_inlined_in_other_build; /* restored from a build that inlines it */
  bool is_reinlined_part;         /* a part that GCC split off this function and inlined back into it */
} EgFrame;

/* An address, or one frame of a text profile. It expands to `n_frames` entries of `location_frames` from
 * index `first`, outermost first. */
typedef struct {
  guint32 first;
  guint32 n_frames;
  /* A link-time address in the `binary` of its frames' module, or 0 if it is unknown. For a caller, it is the
   * last byte of the call instruction. */
  guint64 address;
} EgLocation;

/* A node of the prefix tree of stacks. Node 0 is the empty stack, and parents precede their children. */
typedef struct {
  guint32 parent;
  guint32 location;
} EgStack;

/* The sample table, as columns of `count` rows. */
typedef struct {
  const guint64 *time; /* nanoseconds, or 0 */
  const guint64 *weight;
  const guint32 *stack;
  const guint32 *thread; /* or EG_INVALID_INDEX */
  const guint16 *event;
  const guint32 *repeats; /* may be NULL; see eg_samples_get_row_sample_count() */
  guint32 count;
} EgSamples;

/* Both members are 0 if the profile has no timestamps. */
typedef struct {
  guint64 start; /* the first sample's time */
  guint64 end;   /* the last sample's time, plus 1 */
} EgTimeSpan;

typedef enum {
  EG_GROUP_BY_FUNCTION,
  EG_GROUP_BY_LINE,
} EgGrouping;

/* A frame's sort keys. Sibling frames of equal rank share a bar, and bars are ordered by rank. */
typedef struct {
  guint32 by[2];       /* indexed by EgGrouping; the rank by line refines the rank by function */
  guint32 source_line; /* like the rank by line, but equal for inlined copies and real calls */
} EgFrameRank;

typedef enum : uint8_t {
  EG_PROFILE_SINGLE,
  EG_PROFILE_DIFF, /* a comparison: its events are EG_EVENT_BEFORE and EG_EVENT_AFTER */
} EgProfileKind;

constexpr guint32 EG_EVENT_BEFORE = 0;
constexpr guint32 EG_EVENT_AFTER = 1;

/* What only a comparison has. All zeros for any other profile, and for a comparison read from one file. */
typedef struct {
  const char *event_name;    /* the event that both sides measure, or NULL */
  guint64 n_recorded_before; /* the earlier side's part of `n_recorded` */
} EgDiffInfo;

/* The properties of a profile as a whole. */
typedef struct {
  EgProfileKind kind;
  const char *format;
  const char *architecture; /* or NULL */
  const char *command;      /* the command line of the recorder, or NULL */
  EgCompiler compiler;      /* of all its code, if the format implies one */
  bool rows_are_totals;     /* the weight of each sample row is its sample count, of an unnamed event */
  guint64 n_recorded;       /* sample records or lines in the file; a group read is one record */
  EgDiffInfo diff;
} EgProfileMetadata;

typedef struct EgProfile {
  EgProfileMetadata metadata;

  EgSamples samples;
  const EgStack *stacks;
  const EgLocation *locations;
  const guint32 *location_frames;
  const EgFrame *frames;
  const EgFunction *functions;
  const EgEvent *events;
  const EgThread *threads;
  const EgModule *modules;
  const EgDiagnostic *diagnostics;
  guint32 n_stacks, n_locations, n_location_frames, n_frames, n_functions, n_events, n_threads, n_modules,
      n_diagnostics;
  EgSideTables side_tables;

  /* Derived by eg_builder_finish(). */
  EgTimeSpan time_span;
  const EgFrameRank *frame_ranks; /* by frame index */
  bool has_categories;            /* some frame has a category, and the profile is not a comparison */

  /* Set by eg_index_calls() before the profile is shared, or NULL. */
  struct EgCallIndex *call_index;
  GDestroyNotify free_call_index;

  /* Private. */
  EgInterner *strings;
  struct EgProfile *overlay_base; /* see eg_profile_new_overlay(); otherwise NULL */
  struct EgProfile *sample_owner; /* owns the samples and stacks of a partial profile; otherwise NULL */
} EgProfile;

EgProfile *eg_profile_ref(EgProfile *self);
void eg_profile_unref(EgProfile *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EgProfile, eg_profile_unref)

/* Returns the index of the event to show first: the first that has samples, or the event that it is merged
 * into. Context switches that were recorded only to measure off-CPU time come last. */
guint32 eg_profile_get_default_event(const EgProfile *self);

/* Returns the index of the event called `name`, or else of the first that is `name` with modifiers
 * (`cycles:u` for `cycles`), or else EG_INVALID_INDEX. */
guint32 eg_profile_find_event(const EgProfile *self, const char *name);

/* Returns whether `first` and `second`, which may belong to different profiles, are known to be the same
 * build. */
bool eg_module_is_same_build(const EgModule *first, const EgModule *second);

static inline bool eg_profile_is_diff(const EgProfile *self) {
  return self->metadata.kind == EG_PROFILE_DIFF;
}

/* Returns whether `self` names its code from symbol tables only, while debug information is still loading. */
static inline bool eg_profile_is_partial(const EgProfile *self) {
  return self->sample_owner != NULL;
}

/* Returns whether `self` has rows of a flat report, which state inclusive counts and have no callers. */
static inline bool eg_profile_has_flat_report(const EgProfile *self) {
  return self->side_tables.reported_inclusive_counts != NULL;
}

/* Returns the inclusive sample count that a flat report states for the frame at index `frame`, or 0. */
static inline guint32 eg_profile_get_reported_inclusive_count(const EgProfile *self, guint32 frame) {
  const EgSideTables *tables = &self->side_tables;
  return frame < tables->n_reported_inclusive_counts ? tables->reported_inclusive_counts[frame] : 0;
}

/* Returns the call site information of `location`, which may be EG_INVALID_INDEX. The result is never NULL;
 * it is all zeros if the machine code was not read. */
const EgCallSiteInfo *eg_profile_get_call_site_info(const EgProfile *self, guint32 location);

static inline const EgFunction *eg_frame_get_function(const EgProfile *profile, const EgFrame *frame) {
  return &profile->functions[frame->function];
}

/* Returns false for a command name or a marker. */
static inline bool eg_function_is_code(const EgFunction *function) {
  return function->kind < EG_CODE_COMMAND;
}

/* Returns how many samples `row` represents. Some formats have one row for all the samples of a stack. */
static inline guint32 eg_samples_get_row_sample_count(const EgSamples *samples, guint32 row) {
  return samples->repeats ? samples->repeats[row] + 1 : 1;
}

/* Returns whether the sample at `row` belongs to `event`, or to an event that is merged into `event`. */
static inline bool eg_sample_matches_event(const EgProfile *profile, guint32 row, guint32 event) {
  guint32 row_event = profile->samples.event[row];
  return row_event == event || profile->events[row_event].merged_into == event;
}

/* Returns false for 0, and for the artificial times near the end of the 64-bit range that perf gives to its
 * off-CPU summaries. */
static inline bool eg_is_valid_timestamp(guint64 time) {
  return time > 0 && time < G_MAXUINT64 << 32;
}
