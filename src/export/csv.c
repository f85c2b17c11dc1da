/* The function table as RFC 4180 CSV. */

#include "export/exporter.h"

#include "describe/change-text.h"
#include "model/analysis/function-table.h"

/* A leading apostrophe keeps a spreadsheet from evaluating `text` as a formula. */
static void append_text(GString *line, const char *text) {
  g_autoptr(GString) quoted = g_string_new(text);
  char first = quoted->str[strspn(quoted->str, " ")];
  if (first && strchr("=+-@", first))
    g_string_prepend_c(quoted, '\'');
  g_string_replace(quoted, "\"", "\"\"", 0);
  g_string_append_printf(line, "\"%s\",", quoted->str);
}

static void append_weight(GString *line, const EgScale *scale, guint64 weight) {
  eg_append_exact_weight(line, scale, weight);
  g_string_append_c(line, ',');
}

static bool write_csv(const EgExportRequest *request, FILE *file, GError **) {
  const EgProfile *profile = request->profile;
  const EgScale *scale = &request->calls->scale;
  bool is_diff = request->view->is_diff;
  g_autoptr(GArray) all_rows =
      request->function_rows ? NULL : eg_build_function_table(profile, request->calls);
  const GArray *rows = request->function_rows ? request->function_rows : all_rows;
  fprintf(file, "function,file,line,module,%s,unit,inlined_share%s\r\n",
          is_diff ? "self_before,self_after,total_before,total_after" : "self,total",
          is_diff ? ",inlining" : "");
  g_autoptr(GString) line = g_string_new(NULL);
  for (guint i = 0; i < rows->len; i++) {
    const EgFunctionTotal *row = &g_array_index(rows, EgFunctionTotal, i);
    const EgFunction *function = &profile->functions[row->function];
    g_string_truncate(line, 0);
    append_text(line, function->name);
    append_text(line, function->file);
    g_string_append_printf(line, function->file ? "%u," : ",", function->line);
    append_text(line, row->module == EG_INVALID_INDEX ? NULL : profile->modules[row->module].path);
    const guint64 weights[] = {row->self_before, row->self, row->total_before, row->total};
    for (gsize j = !is_diff; j < G_N_ELEMENTS(weights); j += is_diff ? 1 : 2)
      append_weight(line, scale, weights[j]);
    char fraction[G_ASCII_DTOSTR_BUF_SIZE] = "";
    if (eg_function_get_inlined_fraction(row) >= 0)
      g_ascii_formatd(fraction, sizeof fraction, "%.4f", eg_function_get_inlined_fraction(row));
    fprintf(file, is_diff ? "%s%s,%s,%s\r\n" : "%s%s,%s\r\n", line->str, eg_unit_get_id(scale->unit),
            fraction, row->inlining_change ? eg_inlining_change_get_id(row->inlining_change) : "");
  }
  return true;
}

const EgExporter eg_csv_exporter = {
    .name = "csv", .extension = ".csv", .mime_type = "text/csv", .write = write_csv};
