#include "base/error.h"
#include "base/options.h"
#include "base/text.h"
#include "cli/output.h"
#include "cli/view-options.h"

#include <glib/gi18n.h>

static char *output_path;
static const EgExporter *exporter;
static gboolean is_icicle;
static gboolean is_dark;
static EgImageOptions image_options = {.width = 1400};

static gboolean set_color_mode(const char *option, const char *value, gpointer, GError **error) {
  guint index = 0;
  bool is_valid = eg_parse_option_choice(
      option, value, (const char *const[]){"function", "module", "status", NULL}, &index, error);
  image_options.color_mode = index;
  return is_valid;
}

static const GOptionEntry options[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output_path,
     N_("The .svg, .png or .pdf file to write; - for SVG on standard output"), N_("FILE")},
    {"width", 0, 0, G_OPTION_ARG_INT, &image_options.width, N_("The picture’s width; 1400 unless given"),
     N_("PIXELS")},
    EG_SWITCH_OPTION("icicle", &is_icicle, N_("Put the root at the top")),
    {"colour", 0, 0, G_OPTION_ARG_CALLBACK, set_color_mode, N_("What the colours stand for"),
     "function|module|status"},
    EG_SWITCH_OPTION("dark", &is_dark, N_("Use dark colours")),
    G_OPTION_ENTRY_NULL,
};

static bool validate_options(GError **error) {
  if (output_path)
    exporter = g_str_equal(output_path, "-") ? eg_find_exporter_by_name("svg")
                                             : eg_find_exporter_by_filename(output_path);
  if (!exporter || !exporter->is_image)
    return eg_set_error(error, EG_ERROR_USAGE, _("Name a .svg, .png or .pdf file with -o."));
  if (image_options.width < EG_MIN_IMAGE_WIDTH || image_options.width > EG_MAX_IMAGE_WIDTH)
    return eg_set_error(error, EG_ERROR_USAGE, _("--width must be from %d to %d."), EG_MIN_IMAGE_WIDTH,
                        EG_MAX_IMAGE_WIDTH);
  return true;
}

static const char *get_display_name(const char *path) {
  return g_str_equal(path, "-") ? _("standard input") : eg_path_get_basename(path);
}

static bool run_render(const EgCommandContext *context, GError **error) {
  g_autofree char *names =
      g_strconcat(context->baseline_path ? get_display_name(context->baseline_path) : "",
                  context->baseline_path ? " → " : "", get_display_name(context->path), NULL);
  g_autofree char *title = eg_text_make_printable(names, strlen(names));
  g_autoptr(EgFlameGraph) graph = eg_flame_graph_new(context->profile, &context->view);
  g_autoptr(EgMatches) matches = NULL;
  if (eg_get_query_option() && !(matches = eg_search_flame_graph(graph, eg_get_query_option(), error)))
    return false;
  image_options.title = title;
  image_options.is_icicle = is_icicle;
  image_options.theme.is_dark = is_dark;
  image_options.matches = matches;
  EgExportRequest request = eg_make_export_request(graph, &image_options);
  return eg_write_output(context, exporter, &request, output_path, error);
}

const EgCommand eg_render_command = {
    .name = "render",
    .summary = N_("The flame graph, as SVG, PNG or PDF"),
    .options = {options},
    .input = EG_COMMAND_INPUT_VIEW_OR_DIFF,
    .validate_options = validate_options,
    .run = run_render,
};
