#pragma once

#include "app/document/document.h"
#include "model/inlining/inlining.h"
#include "model/view/flame-graph.h"
#include "render/palette.h"

/* A document's view state. Each node index refers to the current flame graph, and each function that takes
 * one requires a flame graph. When the graph is replaced, selection and zoom move to the nodes with the same
 * call paths. */

/* "options": the options last requested. The flame graph has its own copy, which lags while it is rebuilt. */
const EgViewOptions *eg_document_get_options(const EgDocument *self);

/* Pushes the current view on the back stack, and starts to rebuild the flame graph with `options`. Takes
 * ownership of the members of `options`. `self` must have a profile. */
void eg_document_set_options(EgDocument *self, EgViewOptions options);

/* "can-go-back" and "can-go-forward": whether the history has an entry in that direction. */
bool eg_document_can_go_back(const EgDocument *self);
bool eg_document_can_go_forward(const EgDocument *self);

/* Restores the options, zoom and selection of the next history entry if `is_forward`, else of the previous
 * one. Does nothing if there is no such entry. */
void eg_document_navigate(EgDocument *self, bool is_forward);

/* "flame-graph": the current flame graph, or NULL if there is no profile. */
EgFlameGraph *eg_document_get_flame_graph(const EgDocument *self);

/* "selected-node": the index of the selected node, or EG_INVALID_INDEX if there is none. */
guint32 eg_document_get_selected_node(const EgDocument *self);

/* Return the frame and the function index of the selected node; or NULL and EG_INVALID_INDEX if no node, or
 * the root, is selected. */
const EgFrame *eg_document_get_selected_frame(const EgDocument *self);
guint32 eg_document_get_selected_function(const EgDocument *self);

/* Selects `node_index`, prints its location on standard output, and zooms out until it is visible.
 * EG_INVALID_INDEX clears the selection. */
void eg_document_select_node(EgDocument *self, guint32 node_index);

/* Selects the node of `function_index` with the greatest weight, preferring nodes that executed `line` unless
 * that is 0. Does nothing if the function has no node. */
void eg_document_select_function(EgDocument *self, guint32 function_index, guint32 line);

/* "zoom-node": the index of the node that fills the width; 0, the root, if the view is not zoomed. */
guint32 eg_document_get_zoom_node(const EgDocument *self);

/* Pops the zoom stack down to an ancestor of `node_index`, and pushes `node_index`. */
void eg_document_zoom_to(EgDocument *self, guint32 node_index);

/* Pops the zoom stack. Returns false if the view was not zoomed. */
bool eg_document_zoom_back(EgDocument *self);

/* "color-mode": what the colors of bars encode. */
EgColorMode eg_document_get_color_mode(const EgDocument *self);
void eg_document_set_color_mode(EgDocument *self, EgColorMode color_mode);

/* "icicle": whether the root is drawn at the top. */
bool eg_document_is_icicle(const EgDocument *self);
void eg_document_set_icicle(EgDocument *self, bool is_icicle);

/* "inlining": the inlining analysis of the current flame graph. NULL until it has been requested and
 * computed, and always for a comparison. */
EgInlining *eg_document_get_inlining(const EgDocument *self);

/* Returns the same as eg_document_get_inlining(), and starts the analysis if it is neither done nor pending.
 */
EgInlining *eg_document_request_inlining(EgDocument *self);
