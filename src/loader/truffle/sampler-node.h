#pragma once

#include <glib.h>

constexpr int EG_N_TIERS = 3; /* the interpreter and two compilers */

/* A node of the call tree of Truffle's CPU sampler. */
typedef struct {
  guint32 parent;   /* the index of an earlier node, or EG_INVALID_INDEX for a root */
  guint32 function; /* an index in the profile */
  guint32 thread;   /* an index in the profile, or EG_INVALID_INDEX */
  guint32 period;   /* in milliseconds */
  guint32 total;    /* this and the following members are sample counts */
  guint32 self;
  guint32 self_by_tier[EG_N_TIERS]; /* the tier of the remainder of `self` is unknown */
} EgSamplerNode;
