#pragma once

#include "model/remarks/remark-index.h"
#include "model/view/call-tree.h"

/* What the machine code and the compiler's remarks show about each call from one frame to the next. `caller`
 * and `callee` are frame indices. Strings in results belong to the profile. */

/* The greatest number of inlined callers that a lookup considers. */
constexpr guint EG_MAX_CALLERS = 255;

typedef struct EgCallIndex EgCallIndex;

/* Sets `profile->call_index`. No other thread may have `profile` yet. `remarks` may be NULL; otherwise the
 * profile keeps a reference to it. */
void eg_index_calls(EgProfile *profile, EgRemarks *remarks);

/* Returns the remarks that `profile` was loaded with, or NULL. The reference is borrowed. */
EgRemarks *eg_profile_get_remarks(const EgProfile *profile);

/* Returns whether the remark at index `remark` is about a call that has samples. `profile` must have remarks.
 */
bool eg_profile_matches_remark(const EgProfile *profile, guint32 remark);

/* Returns how many remarks of the source at index `source` are about such calls, and sets `*n_remarks` to the
 * number of all its remarks. */
guint32 eg_count_matching_remarks(const EgProfile *profile, guint32 source, guint32 *n_remarks);

typedef enum {
  EG_CALL_FLAG_RECURSIVE = 1 << 0,
  EG_CALL_FLAG_INDIRECT = 1 << 1,
  EG_CALL_FLAG_EXTERNAL = 1 << 2, /* into another module */
  EG_CALL_FLAG_TAIL = 1 << 3,     /* the callee made a tail call, so the next frame is another function's */
  EG_CALL_FLAG_SPLIT = 1 << 4,    /* from a function to a part of itself that GCC split off */
  EG_CALL_FLAG_JUMP = 1 << 5,     /* this is the tail call itself */
} EgCallFlags;

typedef struct {
  bool is_real;         /* a call instruction certainly ran: not inlined, unknown, or an interrupt */
  const char *callee;   /* the name that the caller's code refers to, or NULL */
  const char *identity; /* equal for a PLT stub and the function behind it */
  const char *through;  /* with EG_CALL_FLAG_JUMP, the function that makes the tail call; otherwise NULL */
  guint32 size;         /* of the callee in bytes, or 0 */
  EgCallFlags flags;
  EgCompiler compiler; /* of the caller */
  bool is_startup;     /* the runtime makes it once, at the start of a thread; set only in an EgCallSite */
} EgCall;

/* Returns the call from `caller` to `callee`, without EG_CALL_FLAG_RECURSIVE, which depends on the whole
 * stack. If `callee` is EG_INVALID_INDEX, returns the call on whose instruction `caller` was sampled, if
 * there is one. */
EgCall eg_resolve_call(const EgProfile *profile, guint32 caller, guint32 callee);

/* Returns the tail call that reaches `callee` after a call from `caller` that has EG_CALL_FLAG_TAIL. */
EgCall eg_resolve_tail_call(const EgProfile *profile, guint32 caller, guint32 callee);

/* Returns the entry for the function `name` in a `tail_callers` string, delimited so that strstr() finds it.
 * The caller frees the result. */
char *eg_format_tail_caller_key(const char *name);

/* Returns the `tail_callers` of the function of `callee`, as called from `caller`, or NULL. */
const char *eg_find_tail_callers(const EgProfile *profile, guint32 caller, guint32 callee);

/* Returns whether `to` is a part that GCC split off the function of `from`. */
bool eg_is_split_call(const EgFrame *from, const EgFrame *to);

/* Returns whether the node at `call_node_index` is such a part, called from an inlined copy of its function.
 * Its weight then did not run inlined. */
bool eg_call_node_calls_split_part(const EgProfile *profile, const EgCallTree *call_tree,
                                   guint32 call_node_index);

/* Returns the remark about `call`, which the node at `call_node_index` makes. Only remarks that agree with
 * `is_inlined` are considered. The result has no remark if none matches. */
EgReason eg_find_reason(const EgProfile *profile, const EgCallTree *call_tree, guint32 call_node_index,
                        const EgCall *call, bool is_inlined);
