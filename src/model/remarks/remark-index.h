#pragma once

#include "model/profile/profile.h"
#include "model/remarks/remarks.h"

/* Remarks, indexed by the file, line and column of the calls in one profile. If a remark names functions,
 * they must match too, so that a stale log explains nothing. */
typedef struct EgRemarkIndex EgRemarkIndex;

/* `profile` and `remarks` must outlive the result. */
EgRemarkIndex *eg_remark_index_new(const EgProfile *profile, EgRemarks *remarks);
void eg_remark_index_free(EgRemarkIndex *self);

/* One call to look up. */
typedef struct {
  const EgFrame *frame; /* the caller's, or NULL to match by name only */
  EgCompiler compiler;  /* of that frame */
  const char *callee;
  const char *const *callers; /* the caller's name, then those that it was inlined into; NULL-terminated */
  bool is_inlined;            /* according to the debug information; remarks that disagree are ignored */
  bool is_indirect;           /* then only a remark with a position can match */
} EgRemarkQuery;

/* Marks all remarks about the call of `query` as matched, whatever their kind. It changes `self`, so no other
 * thread may have the profile yet. */
void eg_remark_index_mark_matched(EgRemarkIndex *self, const EgRemarkQuery *query);

/* Returns whether the remark at index `remark` was marked. */
bool eg_remark_index_is_matched(const EgRemarkIndex *self, guint32 remark);

typedef struct {
  const EgRemark *remark;  /* or NULL */
  bool is_ambiguous;       /* other remarks match equally well, and give other reasons */
  bool is_matched_by_name; /* no position confirms it, so it may be about other functions of the same names */
} EgReason;

/* Returns the remark that matches `query` best; of equal ones, the last in the log. */
EgReason eg_remark_index_find(const EgRemarkIndex *self, const EgRemarkQuery *query);
