#pragma once

#include "model/view/call-tree.h"
#include "model/view/view-options.h"

/* Each of the first four functions returns a new call tree, which the caller clears, and leaves `call_tree`
 * unchanged. Only EG_TRANSFORM_FOCUS and the drop transforms remove samples. */

EgCallTree eg_transform_apply(const EgCallTree *call_tree, const EgProfile *profile,
                              const EgTransform *transform);

/* Gives the weight of the inlined frames that `shown` excludes to their parents. */
EgCallTree eg_transform_hide_inlined(const EgCallTree *call_tree, const EgProfile *profile,
                                     EgInlineMode shown);
EgCallTree eg_transform_fold_recursion(const EgCallTree *call_tree, const EgProfile *profile,
                                       EgRecursion recursion);

/* Reverses each stack, so that it starts at its leaf. */
EgCallTree eg_transform_invert(const EgCallTree *call_tree);

/* Returns a flag for each frame of `profile`: whether `transform` targets it. Returns NULL if it targets
 * none; otherwise the caller frees the array with g_free(). A module matches by its path or base name. A
 * function matches by its full name, or else by its name without parameters, its short name or its
 * unqualified name. */
guint8 *eg_transform_select_frames(const EgProfile *profile, const EgTransform *transform);

/* Returns a transform of `kind` for the function or module of `frame`. It borrows the strings of `profile`.
 */
EgTransform eg_make_frame_transform(EgTransformKind kind, const EgProfile *profile, const EgFrame *frame);

/* Returns whether a transform of `kind` names a module, and not a function. */
bool eg_transform_targets_module(EgTransformKind kind);
