#pragma once

#include "model/inlining/inlining.h"

/* Arrays with an entry for each node of the call tree, except where noted. */
typedef struct {
  guint32 *concrete_functions; /* the function whose machine code contains the node's frame */
  guint8 *is_outermost;        /* no ancestor is a copy of the same function */
  guint8 *is_startup;          /* see EgCall */
  guint8 *is_library;          /* for each frame */
} EgCallNodeInfo;

/* eg_find_outermost_nodes() for `call_tree`, with one entry of `keys` for each node. */
guint8 *eg_find_outermost_call_nodes(const EgCallTree *call_tree, const guint32 *keys, guint32 n_keys);

/* Sets `sites` and `summaries` of `self`. */
void eg_inlining_find_call_sites(EgInlining *self, const EgCallNodeInfo *info);

/* Sets `hot_calls` of `self`. */
void eg_inlining_find_hot_calls(EgInlining *self, const EgCallNodeInfo *info);
