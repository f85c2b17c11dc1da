#pragma once

#include "model/view/call-tree.h"
#include "model/view/view-options.h"

/* The steps from a profile and view options to a call tree. The caller clears each result with
 * eg_call_tree_clear(). */

/* Returns the call tree of the samples that `options` selects, after its transforms and its inline mode.
 * Recursion is not folded, and stacks are not inverted. */
EgCallTree eg_build_call_tree(const EgProfile *profile, const EgViewOptions *options);

/* Sets `*result` to `calls` with recursion folded and stacks inverted, as `options` requests. Returns false,
 * with an empty result, if `options` requests neither. */
bool eg_call_tree_fold_and_invert(const EgCallTree *calls, const EgProfile *profile,
                                  const EgViewOptions *options, EgCallTree *result);
