#include "app/document/document-loading.h"
#include "app/document/document-search.h"
#include "app/document/document-view.h"
#include "support.h"

#include <glib/gstdio.h>

typedef struct {
  char *directory;
  GFile *before;
  GFile *after;
  EgDocument *document;
  guint graph_change_count;
  guint graph_notify_count;
  guint matches_change_count;
} Fixture;

static GFile *write_file(const Fixture *fixture, const char *name, const char *text) {
  GFile *file = g_file_new_build_filename(fixture->directory, name, NULL);
  g_assert_true(g_file_set_contents(g_file_peek_path(file), text, -1, NULL));
  return file;
}

static void assert_consistent_state(EgDocument *document) {
  const EgFlameGraph *graph = eg_document_get_flame_graph(document);
  guint32 selected_node = eg_document_get_selected_node(document);
  g_assert_true(eg_document_get_profile(document) == (graph ? graph->profile : NULL));
  g_assert_true(selected_node == EG_INVALID_INDEX || (graph && selected_node < graph->n_nodes));
  g_assert_true(!graph || eg_document_get_zoom_node(document) < graph->n_nodes);
}

static void on_changed(EgDocument *document, EgChanges changes, Fixture *fixture) {
  assert_consistent_state(document);
  fixture->graph_change_count += (changes & EG_CHANGED_FLAME_GRAPH) != 0;
  fixture->matches_change_count += (changes & EG_CHANGED_MATCHES) != 0;
}

static void on_notify(EgDocument *document, GParamSpec *spec, Fixture *fixture) {
  assert_consistent_state(document);
  g_auto(GValue) value = G_VALUE_INIT;
  g_object_get_property(G_OBJECT(document), spec->name, &value);
  fixture->graph_notify_count += g_str_equal(spec->name, "flame-graph");
}

static void wait_for_load(const Fixture *fixture) {
  while (eg_document_is_loading(fixture->document))
    g_main_context_iteration(NULL, true);
}

static void wait_for_graph(Fixture *fixture) {
  for (guint count = fixture->graph_change_count; fixture->graph_change_count == count;)
    g_main_context_iteration(NULL, true);
}

static void close_document(Fixture *fixture) {
  eg_document_close(fixture->document);
  g_signal_handlers_disconnect_by_data(fixture->document, fixture);
  g_clear_object(&fixture->document);
}

/* Takes ownership of `document`. */
static void load_document(Fixture *fixture, EgDocument *document) {
  if (fixture->document)
    close_document(fixture);
  fixture->document = document;
  g_signal_connect(document, "changed", G_CALLBACK(on_changed), fixture);
  g_signal_connect(document, "notify", G_CALLBACK(on_notify), fixture);
  wait_for_load(fixture);
  g_assert_null(eg_document_get_load_error(document));
  fixture->graph_change_count = fixture->graph_notify_count = fixture->matches_change_count = 0;
}

static void set_up(Fixture *fixture, gconstpointer) {
  *fixture = (Fixture){.directory = g_dir_make_tmp(NULL, NULL)};
  fixture->before = write_file(fixture, "before.folded", "main;parse;scan 1\nmain;render 2\n");
  fixture->after = write_file(fixture, "after.folded", "main;render 7\n");
  load_document(fixture, eg_document_new(fixture->before));
}

static void tear_down(Fixture *fixture, gconstpointer) {
  close_document(fixture);
  g_file_delete(fixture->before, NULL, NULL);
  g_file_delete(fixture->after, NULL, NULL);
  g_assert_no_errno(g_rmdir(fixture->directory));
  g_object_unref(fixture->before);
  g_object_unref(fixture->after);
  g_free(fixture->directory);
}

static void assert_sides(const Fixture *fixture, bool is_swapped) {
  g_assert_cmpstr(eg_document_get_name(fixture->document), ==,
                  is_swapped ? "after.folded → before.folded" : "before.folded → after.folded");
  g_assert_true(eg_document_get_file(fixture->document) == (is_swapped ? fixture->before : fixture->after));
  g_assert_cmpuint(eg_document_get_flame_graph(fixture->document)->nodes[0].total, ==, is_swapped ? 3 : 7);
}

static void test_swapping_sides_is_a_transaction(Fixture *fixture, gconstpointer) {
  load_document(fixture, eg_document_new_comparison(fixture->document, fixture->after, true));
  eg_document_swap_sides(fixture->document);
  assert_sides(fixture, false);
  eg_document_cancel_load(fixture->document);
  assert_sides(fixture, false);
  eg_document_reload(fixture->document);
  wait_for_load(fixture);
  assert_sides(fixture, false);

  eg_document_swap_sides(fixture->document);
  wait_for_load(fixture);
  assert_sides(fixture, true);

  g_assert_true(g_file_delete(fixture->after, NULL, NULL));
  eg_document_swap_sides(fixture->document);
  wait_for_load(fixture);
  g_assert_nonnull(eg_document_get_load_error(fixture->document));
  assert_sides(fixture, true);
}

static void test_unreadable_remarks_are_rolled_back(Fixture *fixture, gconstpointer) {
  g_autofree char *path = g_build_filename(fixture->directory, "missing.yaml", NULL);
  eg_document_add_remarks(fixture->document, path);
  wait_for_load(fixture);
  g_assert_nonnull(eg_document_get_load_error(fixture->document));
  g_assert_false(eg_document_has_remark_paths(fixture->document));
  g_assert_false(eg_document_is_adding_remarks(fixture->document));
}

static void test_a_reload_drops_nodes_that_no_longer_exist(Fixture *fixture, gconstpointer) {
  guint32 leaf = eg_document_get_flame_graph(fixture->document)->n_nodes - 1;
  eg_document_select_node(fixture->document, leaf);
  eg_document_zoom_to(fixture->document, leaf);
  g_object_unref(write_file(fixture, "before.folded", "other 1\n"));
  eg_document_reload(fixture->document);
  wait_for_load(fixture);
  g_assert_cmpuint(eg_document_get_selected_node(fixture->document), ==, EG_INVALID_INDEX);
  g_assert_cmpuint(eg_document_get_zoom_node(fixture->document), ==, 0);
  g_assert_cmpuint(fixture->graph_change_count, ==, 1);
}

static void test_a_burst_of_changes_is_signalled_once(Fixture *fixture, gconstpointer) {
  for (guint i = 0; i < 21; i++) {
    EgViewOptions options = eg_view_options_copy(eg_document_get_options(fixture->document));
    options.is_inverted = !options.is_inverted;
    eg_document_set_options(fixture->document, options);
  }
  wait_for_graph(fixture);
  g_assert_true(eg_document_get_flame_graph(fixture->document)->options.is_inverted);

  char *const texts[] = {"m", "r", "re", "no such name", "render"};
  for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
    eg_document_set_query(fixture->document, &(EgQuery){texts[i]});
  while (eg_document_is_searching(fixture->document))
    g_main_context_iteration(NULL, true);
  g_assert_cmpuint(eg_document_get_matches(fixture->document)->weight, ==, 2);
  g_assert_cmpuint(fixture->graph_change_count, ==, 1);
  g_assert_cmpuint(fixture->graph_notify_count, ==, 1);
  g_assert_cmpuint(fixture->matches_change_count, ==, 2);
}

void add_tests(void) {
  g_test_add("/document/swap-sides", Fixture, NULL, set_up, test_swapping_sides_is_a_transaction, tear_down);
  g_test_add("/document/remarks", Fixture, NULL, set_up, test_unreadable_remarks_are_rolled_back, tear_down);
  g_test_add("/document/reload", Fixture, NULL, set_up, test_a_reload_drops_nodes_that_no_longer_exist,
             tear_down);
  g_test_add("/document/burst", Fixture, NULL, set_up, test_a_burst_of_changes_is_signalled_once, tear_down);
}
