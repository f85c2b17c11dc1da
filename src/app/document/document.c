/* The GObject of a document: its life cycle, properties and signal. */

#include "app/document/document-private.h"

#include "app/document/job.h"
#include "base/heap.h"

G_DEFINE_FINAL_TYPE(EgDocument, eg_document, G_TYPE_OBJECT)

typedef enum : uint8_t {
  PROP_FILE = 1,
  PROP_BASELINE,
  PROP_NAME,
  PROP_LOADING,
  PROP_LOAD_ERROR,
  PROP_PROGRESS_STAGE,
  PROP_PROGRESS_FRACTION,
  PROP_PROFILE,
  PROP_DIAGNOSTICS,
  PROP_OPTIONS,
  PROP_CAN_GO_BACK,
  PROP_CAN_GO_FORWARD,
  PROP_FLAME_GRAPH,
  PROP_SELECTED_NODE,
  PROP_ZOOM_NODE,
  PROP_COLOR_MODE,
  PROP_ICICLE,
  PROP_INLINING,
  PROP_QUERY,
  PROP_MATCHES,
  PROP_QUERY_ERROR,
  PROPERTY_COUNT,
} PropertyId;

static struct {
  GParamSpec *spec;
  EgChanges group;
} properties[PROPERTY_COUNT];

static guint changed_signal;

void eg_document_emit_changed(EgDocument *self, EgChanges changes) {
  for (guint id = PROP_FILE; id < PROPERTY_COUNT; id++)
    if (changes & properties[id].group)
      g_object_notify_by_pspec(G_OBJECT(self), properties[id].spec);
  g_signal_emit(self, changed_signal, 0, changes);
}

void eg_document_connect_changed(EgDocument *self, EgDocumentChangedFunc handler, gpointer observer) {
  g_signal_connect_object(self, "changed", G_CALLBACK(handler), observer, G_CONNECT_SWAPPED);
}

void eg_document_close(EgDocument *self) {
  eg_document_close_loading(self);
  eg_job_cancel(&self->view.build_slot);
  eg_job_cancel(&self->search.slot);
  eg_document_clear_inlining(self);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec) {
  EgDocument *self = EG_DOCUMENT(object);
  const EgLoadingState *loading = &self->loading;
  EgViewState *view = &self->view;
  // clang-format off
  switch (id) {
  case PROP_FILE: g_value_set_object(value, loading->source.file); break;
  case PROP_BASELINE: g_value_set_object(value, loading->source.baseline); break;
  case PROP_NAME: g_value_set_string(value, loading->name); break;
  case PROP_LOADING: g_value_set_boolean(value, loading->cancellable != NULL); break;
  case PROP_LOAD_ERROR: g_value_set_boxed(value, loading->error); break;
  case PROP_PROGRESS_STAGE: g_value_set_string(value, loading->progress_stage); break;
  case PROP_PROGRESS_FRACTION: g_value_set_double(value, loading->progress_fraction); break;
  case PROP_PROFILE: g_value_set_pointer(value, loading->current.profile); break;
  case PROP_DIAGNOSTICS: g_value_set_boxed(value, loading->current.diagnostics); break;
  case PROP_OPTIONS: g_value_set_pointer(value, &view->options); break;
  case PROP_CAN_GO_BACK: g_value_set_boolean(value, view->back_stack->len > 0); break;
  case PROP_CAN_GO_FORWARD: g_value_set_boolean(value, view->forward_stack->len > 0); break;
  case PROP_FLAME_GRAPH: g_value_set_pointer(value, view->graph); break;
  case PROP_SELECTED_NODE: g_value_set_uint(value, view->selected_node); break;
  case PROP_ZOOM_NODE:
    g_value_set_uint(value, g_array_index(view->zoom_stack, guint32, view->zoom_stack->len - 1)); break;
  case PROP_COLOR_MODE: g_value_set_uint(value, view->color_mode); break;
  case PROP_ICICLE: g_value_set_boolean(value, view->is_icicle); break;
  case PROP_INLINING: g_value_set_pointer(value, view->inlining); break;
  case PROP_QUERY: g_value_set_pointer(value, &self->search.query); break;
  case PROP_MATCHES: g_value_set_pointer(value, self->search.result.matches); break;
  case PROP_QUERY_ERROR: g_value_set_boxed(value, self->search.result.error); break;
  default: G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
  }
  // clang-format on
}

static GParamSpec *create_param_spec(const char *name, GType type) {
  constexpr GParamFlags flags = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;
  switch (G_TYPE_FUNDAMENTAL(type)) {
  case G_TYPE_BOOLEAN:
    return g_param_spec_boolean(name, NULL, NULL, false, flags);
  case G_TYPE_UINT:
    return g_param_spec_uint(name, NULL, NULL, 0, G_MAXUINT, 0, flags);
  case G_TYPE_DOUBLE:
    return g_param_spec_double(name, NULL, NULL, -1, 1, 0, flags);
  case G_TYPE_STRING:
    return g_param_spec_string(name, NULL, NULL, NULL, flags);
  case G_TYPE_POINTER:
    return g_param_spec_pointer(name, NULL, NULL, flags);
  case G_TYPE_BOXED:
    return g_param_spec_boxed(name, NULL, NULL, type, flags);
  default:
    return g_param_spec_object(name, NULL, NULL, type, flags);
  }
}

static void install_property(GObjectClass *class, PropertyId id, const char *name, GType type,
                             EgChanges group) {
  properties[id].spec = create_param_spec(name, type);
  properties[id].group = group;
  g_object_class_install_property(class, id, properties[id].spec);
}

static void install_properties(GObjectClass *class) {
  install_property(class, PROP_FILE, "file", G_TYPE_FILE, EG_CHANGED_SOURCE);
  install_property(class, PROP_BASELINE, "baseline", G_TYPE_FILE, EG_CHANGED_SOURCE);
  install_property(class, PROP_NAME, "name", G_TYPE_STRING, EG_CHANGED_SOURCE);
  install_property(class, PROP_LOADING, "loading", G_TYPE_BOOLEAN, EG_CHANGED_LOAD_STATE);
  install_property(class, PROP_LOAD_ERROR, "load-error", G_TYPE_ERROR, EG_CHANGED_LOAD_STATE);
  install_property(class, PROP_PROGRESS_STAGE, "progress-stage", G_TYPE_STRING, EG_CHANGED_PROGRESS);
  install_property(class, PROP_PROGRESS_FRACTION, "progress-fraction", G_TYPE_DOUBLE, EG_CHANGED_PROGRESS);
  install_property(class, PROP_PROFILE, "profile", G_TYPE_POINTER, EG_CHANGED_PROFILE);
  install_property(class, PROP_DIAGNOSTICS, "diagnostics", G_TYPE_ARRAY, EG_CHANGED_PROFILE);
  install_property(class, PROP_OPTIONS, "options", G_TYPE_POINTER, EG_CHANGED_OPTIONS);
  install_property(class, PROP_CAN_GO_BACK, "can-go-back", G_TYPE_BOOLEAN, EG_CHANGED_OPTIONS);
  install_property(class, PROP_CAN_GO_FORWARD, "can-go-forward", G_TYPE_BOOLEAN, EG_CHANGED_OPTIONS);
  install_property(class, PROP_FLAME_GRAPH, "flame-graph", G_TYPE_POINTER, EG_CHANGED_FLAME_GRAPH);
  install_property(class, PROP_SELECTED_NODE, "selected-node", G_TYPE_UINT, EG_CHANGED_SELECTION);
  install_property(class, PROP_ZOOM_NODE, "zoom-node", G_TYPE_UINT, EG_CHANGED_ZOOM);
  install_property(class, PROP_COLOR_MODE, "color-mode", G_TYPE_UINT, EG_CHANGED_STYLE);
  install_property(class, PROP_ICICLE, "icicle", G_TYPE_BOOLEAN, EG_CHANGED_STYLE);
  install_property(class, PROP_INLINING, "inlining", G_TYPE_POINTER, EG_CHANGED_INLINING);
  install_property(class, PROP_QUERY, "query", G_TYPE_POINTER, EG_CHANGED_QUERY);
  install_property(class, PROP_MATCHES, "matches", G_TYPE_POINTER, EG_CHANGED_MATCHES);
  install_property(class, PROP_QUERY_ERROR, "query-error", G_TYPE_ERROR, EG_CHANGED_MATCHES);
}

static void trim_heap(GTask *task, gpointer, gpointer, GCancellable *) {
  eg_heap_trim();
  g_task_return_boolean(task, true);
}

static void finalize(GObject *object) {
  EgDocument *self = EG_DOCUMENT(object);
  eg_document_close(self);
  eg_document_clear_search(self);
  eg_document_clear_view(self);
  eg_document_clear_loading(self);
  G_OBJECT_CLASS(eg_document_parent_class)->finalize(object);
  g_autoptr(GTask) task = g_task_new(NULL, NULL, NULL, NULL);
  g_task_run_in_thread(task, trim_heap);
}

static void eg_document_class_init(EgDocumentClass *class) {
  G_OBJECT_CLASS(class)->get_property = get_property;
  G_OBJECT_CLASS(class)->finalize = finalize;
  install_properties(G_OBJECT_CLASS(class));
  changed_signal = g_signal_new("changed", EG_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void eg_document_init(EgDocument *self) {
  eg_document_init_view(self);
}
