#include "app/graph/flame-graph-view-private.h"

#include "app/document/document-loading.h"
#include "app/document/document-search.h"
#include "app/document/document-view.h"
#include "app/widgets/widgets.h"
#include "describe/node-description.h"
#include "render/raster.h"

#include <glib/gi18n.h>
#include <math.h>

constexpr double FONT_SCALE = 0.85;

enum : uint8_t { PROP_HADJUSTMENT = 1, PROP_VADJUSTMENT, PROP_HSCROLL_POLICY, PROP_VSCROLL_POLICY };

G_DEFINE_FINAL_TYPE_WITH_CODE(EgFlameGraphView, eg_flame_graph_view, GTK_TYPE_WIDGET,
                              G_IMPLEMENT_INTERFACE(GTK_TYPE_SCROLLABLE, NULL))

static bool has_flame_graph(const EgFlameGraphView *self) {
  return self->document && eg_document_get_flame_graph(self->document);
}

static EgPainter *ensure_painter(EgFlameGraphView *self) {
  if (!self->painter) {
    PangoContext *context = gtk_widget_get_pango_context(GTK_WIDGET(self));
    g_autoptr(PangoFontDescription) font =
        pango_font_description_copy(pango_context_get_font_description(context));
    double size = pango_font_description_get_size(font) * FONT_SCALE;
    if (pango_font_description_get_size_is_absolute(font))
      pango_font_description_set_absolute_size(font, size);
    else
      pango_font_description_set_size(font, (int)size);
    self->painter =
        eg_painter_new(eg_document_get_profile(self->document), context, font, eg_get_current_theme());
  }
  return self->painter;
}

EgViewport eg_flame_graph_view_get_viewport(EgFlameGraphView *self) {
  double total = (double)eg_document_get_flame_graph(self->document)->nodes[0].span;
  double row_height = eg_painter_get_row_height(ensure_painter(self));
  return (EgViewport){self->camera.left * total,
                      self->camera.right * total,
                      gtk_widget_get_width(GTK_WIDGET(self)),
                      gtk_widget_get_height(GTK_WIDGET(self)),
                      row_height,
                      round(self->camera.scroll_offset * row_height),
                      eg_document_is_icicle(self->document)};
}

void eg_flame_graph_view_repaint(EgFlameGraphView *self) {
  g_clear_pointer(&self->cached_node, gsk_render_node_unref);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void reset_painter(EgFlameGraphView *self) {
  g_clear_pointer(&self->painter, eg_painter_free);
  eg_flame_graph_view_repaint(self);
  gtk_widget_queue_allocate(GTK_WIDGET(self));
}

static double get_device_scale(EgFlameGraphView *self) {
#if GTK_CHECK_VERSION(4, 12, 0)
  return gdk_surface_get_scale(gtk_native_get_surface(gtk_widget_get_native(GTK_WIDGET(self))));
#else
  return gtk_widget_get_scale_factor(GTK_WIDGET(self));
#endif
}

static GskRenderNode *render_graph(EgFlameGraphView *self, const EgViewport *viewport) {
  double scale = get_device_scale(self);
  const EgDocument *document = self->document;
  EgScene scene = {eg_document_get_flame_graph(document), *viewport, eg_document_get_color_mode(document),
                   eg_document_get_matches(document), scale};
  cairo_surface_t *surface = eg_rasterize_graph(ensure_painter(self), &scene);
  int width = cairo_image_surface_get_width(surface);
  int height = cairo_image_surface_get_height(surface);
  gsize stride = (gsize)cairo_image_surface_get_stride(surface);
  g_autoptr(GBytes) pixels =
      g_bytes_new_with_free_func(cairo_image_surface_get_data(surface), stride * (gsize)height,
                                 (GDestroyNotify)cairo_surface_destroy, surface);
  g_autoptr(GdkTexture) texture = gdk_memory_texture_new(width, height, GDK_MEMORY_DEFAULT, pixels, stride);
  return gsk_texture_node_new(texture,
                              &GRAPHENE_RECT_INIT(0, 0, (float)(width / scale), (float)(height / scale)));
}

static void draw_node_outline(EgFlameGraphView *self, GtkSnapshot *snapshot, const EgViewport *viewport,
                              guint32 node_index, float thickness, float alpha) {
  EgBar bar = eg_layout_get_bar(eg_document_get_flame_graph(self->document), viewport, node_index);
  if (bar.width <= 0)
    return;
  cairo_rectangle_t box = eg_bar_get_box(&bar, get_device_scale(self));
  GskRoundedRect outline;
  graphene_rect_t bounds =
      GRAPHENE_RECT_INIT((float)box.x, (float)box.y, (float)box.width, (float)box.height);
  graphene_rect_inset(&bounds, 1 - thickness, 1 - thickness);
  gsk_rounded_rect_init_from_rect(&outline, &bounds, box.width < 8 ? 0 : 2 + thickness);
  float brightness = eg_get_current_theme().is_dark ? 1 : 0.08F;
  GdkRGBA color = {brightness, brightness, brightness, alpha};
  gtk_snapshot_append_border(snapshot, &outline, (float[]){thickness, thickness, thickness, thickness},
                             (GdkRGBA[]){color, color, color, color});
}

static void snapshot(GtkWidget *widget, GtkSnapshot *snapshot) {
  EgFlameGraphView *self = EG_FLAME_GRAPH_VIEW(widget);
  if (!has_flame_graph(self) || gtk_widget_get_width(widget) <= 0 || gtk_widget_get_height(widget) <= 0)
    return;
  EgViewport viewport = eg_flame_graph_view_get_viewport(self);
  if (!self->cached_node)
    self->cached_node = render_graph(self, &viewport);
  gtk_snapshot_append_node(snapshot, self->cached_node);
  if (self->hovered_node != EG_INVALID_INDEX)
    draw_node_outline(self, snapshot, &viewport, self->hovered_node, 1, 0.6F);
  if (eg_document_get_selected_node(self->document) != EG_INVALID_INDEX)
    draw_node_outline(self, snapshot, &viewport, eg_document_get_selected_node(self->document),
                      eg_get_current_theme().is_high_contrast ? 3 : 2, 1);
}

static void size_allocate(GtkWidget *widget, int, int, int) {
  EgFlameGraphView *self = EG_FLAME_GRAPH_VIEW(widget);
  if (has_flame_graph(self) && self->needs_initial_fit)
    eg_flame_graph_view_fit_zoom_node(self, false);
  else if (has_flame_graph(self))
    eg_flame_graph_view_handle_resize(self);
  gtk_popover_present(GTK_POPOVER(self->menu));
}

static void system_setting_changed(GtkWidget *widget, GtkSystemSetting setting) {
  GTK_WIDGET_CLASS(eg_flame_graph_view_parent_class)->system_setting_changed(widget, setting);
  reset_painter(EG_FLAME_GRAPH_VIEW(widget));
}

/* The bars are not accessible objects, so the widget's description names the selected node. */
static void update_accessible_description(EgFlameGraphView *self) {
  guint32 node_index = eg_document_get_selected_node(self->document);
  g_autofree char *description =
      node_index == EG_INVALID_INDEX
          ? NULL
          : eg_node_format_accessible_description(eg_document_get_flame_graph(self->document), node_index);
  if (description)
    eg_set_accessible_description(self, description);
  else
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   _("Use the arrow keys to select a bar."), -1);
}

static void on_document_changed(gpointer observer, EgChanges changes) {
  EgFlameGraphView *self = observer;
  if (!has_flame_graph(self))
    return;
  if (changes & EG_CHANGED_PROFILE)
    reset_painter(self);
  if (changes & EG_CHANGED_FLAME_GRAPH)
    self->hovered_node = EG_INVALID_INDEX;
  if (changes & (EG_CHANGED_STYLE | EG_CHANGED_MATCHES))
    eg_flame_graph_view_move_camera(self, self->camera);
  if (changes & EG_CHANGED_ZOOM)
    eg_flame_graph_view_fit_zoom_node(self, !(changes & EG_CHANGED_SELECTION));
  if (changes & EG_CHANGED_SELECTION) {
    update_accessible_description(self);
    if (eg_document_get_selected_node(self->document) != EG_INVALID_INDEX &&
        !(changes & EG_CHANGED_FLAME_GRAPH))
      eg_flame_graph_view_scroll_to_node(self, eg_document_get_selected_node(self->document));
    gtk_widget_queue_draw(GTK_WIDGET(self));
  }
}

void eg_flame_graph_view_get_visible_range(const EgFlameGraphView *self, double *left, double *right) {
  *left = self->camera.left;
  *right = self->camera.right;
}

void eg_flame_graph_view_set_document(EgFlameGraphView *self, EgDocument *document) {
  self->document = g_object_ref(document);
  eg_document_connect_changed(document, on_document_changed, self);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *) {
  if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
    g_value_set_object(value, EG_FLAME_GRAPH_VIEW(object)->adjustments[id - PROP_HADJUSTMENT]);
  else
    g_value_set_enum(value, GTK_SCROLL_MINIMUM);
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *) {
  if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
    eg_flame_graph_view_set_adjustment(EG_FLAME_GRAPH_VIEW(object), id - PROP_HADJUSTMENT,
                                       g_value_get_object(value));
}

static void dispose(GObject *object) {
  EgFlameGraphView *self = EG_FLAME_GRAPH_VIEW(object);
  g_clear_pointer(&self->menu, gtk_widget_unparent);
  g_clear_object(&self->document);
  g_clear_object(&self->zoom_animation);
  g_clear_object(&self->adjustments[0]);
  g_clear_object(&self->adjustments[1]);
  g_clear_pointer(&self->cached_node, gsk_render_node_unref);
  g_clear_pointer(&self->painter, eg_painter_free);
  G_OBJECT_CLASS(eg_flame_graph_view_parent_class)->dispose(object);
}

static void eg_flame_graph_view_class_init(EgFlameGraphViewClass *class) {
  GObjectClass *object_class = G_OBJECT_CLASS(class);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  object_class->get_property = get_property;
  object_class->set_property = set_property;
  object_class->dispose = dispose;
  widget_class->snapshot = snapshot;
  widget_class->size_allocate = size_allocate;
  widget_class->system_setting_changed = system_setting_changed;
  g_object_class_override_property(object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property(object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property(object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property(object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
  gtk_widget_class_set_css_name(widget_class, "flamegraph");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void eg_flame_graph_view_init(EgFlameGraphView *self) {
  self->hovered_node = EG_INVALID_INDEX;
  g_object_set(self, "focusable", true, "overflow", GTK_OVERFLOW_HIDDEN, NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, _("Flame graph"), -1);
  eg_connect_theme_changed(self, G_CALLBACK(reset_painter));
  g_signal_connect(self, "notify::scale-factor", G_CALLBACK(reset_painter), NULL);
  eg_flame_graph_view_init_camera(self);
  eg_flame_graph_view_init_input(self);
}
