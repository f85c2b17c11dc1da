/* The selection and the zoom of a document's view. */

#include "app/document/document-private.h"
#include "app/document/document-view.h"
#include "describe/node-description.h"

#include <stdio.h>

EgViewPosition eg_document_save_position(const EgDocument *self) {
  return (EgViewPosition){eg_call_path_new(self->view.graph, eg_document_get_zoom_node(self)),
                          eg_call_path_new(self->view.graph, self->view.selected_node)};
}

void eg_view_position_clear(EgViewPosition *self) {
  g_clear_pointer(&self->zoom, eg_call_path_free);
  g_clear_pointer(&self->selection, eg_call_path_free);
}

void eg_document_restore_position(EgDocument *self, const EgViewPosition *position,
                                  guint32 fallback_function) {
  EgViewState *view = &self->view;
  view->selected_node = eg_call_path_find_node(position->selection, view->graph);
  if (view->selected_node == EG_INVALID_INDEX && position->selection && fallback_function != EG_INVALID_INDEX)
    view->selected_node = eg_flame_graph_find_function(view->graph, fallback_function, 0);
  guint32 zoom_node = eg_call_path_find_node(position->zoom, view->graph);
  g_array_set_size(view->zoom_stack, 1);
  if (zoom_node != 0 && zoom_node != EG_INVALID_INDEX)
    g_array_append_val(view->zoom_stack, zoom_node);
}

guint32 eg_document_get_zoom_node(const EgDocument *self) {
  return g_array_index(self->view.zoom_stack, guint32, self->view.zoom_stack->len - 1);
}

/* Pops the zoom stack until its top is `node_index` or an ancestor of it. Returns whether it popped any node.
 */
static bool zoom_out_to_ancestor(EgDocument *self, guint32 node_index) {
  GArray *stack = self->view.zoom_stack;
  guint initial_length = stack->len;
  while (stack->len > 1 &&
         !eg_flame_graph_is_ancestor(self->view.graph, eg_document_get_zoom_node(self), node_index))
    g_array_set_size(stack, stack->len - 1);
  return stack->len < initial_length;
}

void eg_document_zoom_to(EgDocument *self, guint32 node_index) {
  zoom_out_to_ancestor(self, node_index);
  if (eg_document_get_zoom_node(self) != node_index)
    g_array_append_val(self->view.zoom_stack, node_index);
  eg_document_emit_changed(self, EG_CHANGED_ZOOM);
}

bool eg_document_zoom_back(EgDocument *self) {
  GArray *stack = self->view.zoom_stack;
  if (stack->len == 1)
    return false;
  g_array_set_size(stack, stack->len - 1);
  eg_document_emit_changed(self, EG_CHANGED_ZOOM);
  return true;
}

guint32 eg_document_get_selected_node(const EgDocument *self) {
  return self->view.selected_node;
}

const EgFrame *eg_document_get_selected_frame(const EgDocument *self) {
  guint32 node_index = self->view.selected_node;
  return node_index == EG_INVALID_INDEX ? NULL : eg_flame_graph_get_frame(self->view.graph, node_index);
}

guint32 eg_document_get_selected_function(const EgDocument *self) {
  const EgFrame *frame = eg_document_get_selected_frame(self);
  return frame ? frame->function : EG_INVALID_INDEX;
}

void eg_document_select_node(EgDocument *self, guint32 node_index) {
  const EgFlameGraph *graph = self->view.graph;
  self->view.selected_node = node_index;
  bool has_zoomed = false;
  if (node_index != EG_INVALID_INDEX) {
    g_autofree char *location = eg_node_format_location(graph, node_index);
    puts(location);
    fflush(stdout);
    has_zoomed = !eg_flame_graph_is_ancestor(graph, node_index, eg_document_get_zoom_node(self)) &&
                 zoom_out_to_ancestor(self, node_index);
  }
  eg_document_emit_changed(self, EG_CHANGED_SELECTION | (has_zoomed ? EG_CHANGED_ZOOM : 0));
}

void eg_document_select_function(EgDocument *self, guint32 function_index, guint32 line) {
  guint32 node_index = eg_flame_graph_find_function(self->view.graph, function_index, line);
  if (node_index != EG_INVALID_INDEX)
    eg_document_select_node(self, node_index);
}
