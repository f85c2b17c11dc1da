#pragma once

#include "model/inlining/call-index.h"
#include "model/view/view-options.h"

/* Where each function was inlined or called, and which calls were not inlined. */

/* A source position at which a function was inlined or called. */
typedef struct {
  guint32 function;
  guint32 frame;             /* the function's frame in `call_node` */
  guint32 caller;            /* the frame that has the position; EG_INVALID_INDEX at the root */
  guint32 concrete_function; /* whose machine code contains `caller`; EG_INVALID_INDEX at the root */
  guint32 call_node;         /* the site's call node with the greatest weight */
  EgInlineStatus status;
  guint64 weight; /* a sample counts at the outermost copy, so a function's sites add up to its total */
  guint64 nested; /* the weight that ran here under recursion, and counts at an outer site */
  guint32 samples;
  EgCall call;
} EgCallSite;

/* The sites of one function: `n_sites` entries of `sites`, by descending weight. */
typedef struct {
  guint32 first_site;
  guint32 n_sites;
  guint32 n_by_status[EG_N_STATUSES];
  guint64 total;
  guint64 inlined;
  bool is_inferred; /* the status of some site is inferred */
} EgCallSiteSummary;

/* A call in the source that was not inlined. `caller`, `callee` and `origin` are frame indices. */
typedef struct {
  guint32 caller;
  guint32 callee; /* EG_INVALID_INDEX if only the call instruction was sampled */
  guint32
      origin; /* the user's frame into which a standard-library `caller` was inlined; otherwise `caller` */
  guint32 concrete_function;
  guint64 callee_self_weight; /* in the callee's own machine code, its inlined functions included */
  guint64 total;              /* including all that the callee calls; a sample counts once */
  EgCall call;
  EgReason reason;
} EgHotCall;

/* Immutable and reference-counted. */
typedef struct {
  EgProfile *profile;
  EgCallTree call_tree;
  GArray *sites;                /* EgCallSite */
  EgCallSiteSummary *summaries; /* by function index */
  GArray *hot_calls;            /* EgHotCall, by descending `callee_self_weight` */
  bool is_filtered;             /* the options exclude some samples of the event */
  bool has_known_status;        /* some frame in the call tree has a known inline status */
} EgInlining;

/* Analyzes the samples that `options` selects, and keeps a reference to `profile`. Options that hide or
 * reorder frames are ignored, since they would create calls that never happened. `options` must not be a
 * comparison's. */
EgInlining *eg_inlining_new(EgProfile *profile, const EgViewOptions *options);
EgInlining *eg_inlining_ref(EgInlining *self);
void eg_inlining_unref(EgInlining *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EgInlining, eg_inlining_unref)

/* Returns the site at `index`, which is less than the `n_sites` of `function`. */
static inline const EgCallSite *eg_inlining_get_call_site(const EgInlining *self, guint32 function,
                                                          guint32 index) {
  return &g_array_index(self->sites, EgCallSite, self->summaries[function].first_site + index);
}

/* Returns the compiler of the first hot call that has a known one, or else the compiler that the format
 * implies. */
EgCompiler eg_inlining_get_compiler(const EgInlining *inlining);

/* Returns the call that reached the function of `site`: `site->call`, or the tail call that followed it. */
EgCall eg_call_site_get_call(const EgInlining *self, const EgCallSite *site);

/* Returns the remark about that call, or about its inlining. The result has no remark if none matches. */
EgReason eg_call_site_find_reason(const EgInlining *self, const EgCallSite *site);
