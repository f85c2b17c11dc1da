#include "support.h"

#include "export/exporter.h"
#include "model/analysis/function-table.h"

#define EXPORTER_ADDRESS(exporter) &(exporter),
static const EgExporter *const exporters[] = {EG_EXPORTERS(EXPORTER_ADDRESS)};

static const char stacks[] = "a;b;b 3\na 2\n";
static const EgImageOptions image = {.width = EG_MIN_IMAGE_WIDTH, .title = "test"};

static GBytes *run_exporter(const EgExporter *exporter, const EgExportRequest *request) {
  g_autoptr(GError) error = NULL;
  GBytes *output = eg_export_to_bytes(exporter, request, &error);
  g_assert_no_error(error);
  g_assert_cmpuint(g_bytes_get_size(output), >, 0);
  return output;
}

static void assert_output(const char *exporter_name, const EgExportRequest *request, const char *expected) {
  g_autoptr(GBytes) output = run_exporter(eg_find_exporter_by_name(exporter_name), request);
  g_autofree char *text = g_strndup(g_bytes_get_data(output, NULL), g_bytes_get_size(output));
  g_assert_cmpstr(text, ==, expected);
}

static void test_lookup_finds_every_row(void) {
  for (gsize i = 0; i < G_N_ELEMENTS(exporters); i++) {
    g_autofree char *upper_case = g_ascii_strup(exporters[i]->extension, -1);
    g_autofree char *path = g_strconcat("/a.csv/b.svg", upper_case, NULL);
    g_assert_true(eg_find_exporter_by_name(exporters[i]->name) == exporters[i]);
    g_assert_true(eg_find_exporter_by_filename(exporters[i]->extension) == exporters[i]);
    g_assert_true(eg_find_exporter_by_filename(path) == exporters[i]);
    g_assert_nonnull(exporters[i]->mime_type);
  }
}

static void test_lookup_rejects_unknown_formats(void) {
  static const char *const names[] = {"", ".", "a.txt", "a.svgz", "a.svg/b", "asvg"};
  for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
    g_assert_null(eg_find_exporter_by_name(names[i]));
    g_assert_null(eg_find_exporter_by_filename(names[i]));
  }
}

/* The window passes a flame graph, and the command line only a call tree. */
static void test_only_images_need_a_flame_graph(void) {
  g_autoptr(EgFlameGraph) plain_graph = load_flame_graph(stacks);
  EgViewOptions view = {.is_inverted = true, .recursion = EG_RECURSION_FOLD_ALL};
  g_autoptr(EgFlameGraph) graph = eg_flame_graph_new(plain_graph->profile, &view);
  EgExportRequest with_graph = eg_make_export_request(graph, &image);
  EgExportRequest without_graph = {.profile = graph->profile, .view = &view, .calls = graph->calls};
  assert_output("collapsed", &without_graph, "a 2\nb;a 3\n");
  for (gsize i = 0; i < G_N_ELEMENTS(exporters); i++) {
    g_autoptr(GBytes) expected = run_exporter(exporters[i], &with_graph);
    if (exporters[i]->is_image)
      continue;
    g_autoptr(GBytes) actual = run_exporter(exporters[i], &without_graph);
    g_assert_true(g_bytes_equal(actual, expected));
  }
}

static void test_csv_lists_the_requested_rows(void) {
  g_autoptr(EgFlameGraph) graph = load_flame_graph(stacks);
  g_autoptr(GArray) rows = g_array_set_size(eg_build_function_table(graph->profile, graph->calls), 1);
  EgExportRequest request = eg_make_export_request(graph, &image);
  assert_output("csv", &request,
                "function,file,line,module,self,total,unit,inlined_share\r\n"
                "\"b\",\"\",,\"\",3,3,samples,\r\n"
                "\"a\",\"\",,\"\",2,5,samples,\r\n");
  request.function_rows = rows;
  assert_output("csv", &request,
                "function,file,line,module,self,total,unit,inlined_share\r\n"
                "\"b\",\"\",,\"\",3,3,samples,\r\n");
}

void add_tests(void) {
  g_test_add_func("/exporter/lookup-finds-every-row", test_lookup_finds_every_row);
  g_test_add_func("/exporter/lookup-rejects-unknown-formats", test_lookup_rejects_unknown_formats);
  g_test_add_func("/exporter/only-images-need-a-flame-graph", test_only_images_need_a_flame_graph);
  g_test_add_func("/exporter/csv-lists-the-requested-rows", test_csv_lists_the_requested_rows);
}
