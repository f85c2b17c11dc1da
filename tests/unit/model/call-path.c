#include "support.h"

#include "describe/node-description.h"
#include "loader/loader.h"
#include "model/view/call-path.h"

static const char stacks[] = "main (m.c:1);light (m.c:10)_[i];work (w.c:5);rare (r.c:1) 1\n"
                             "main (m.c:2);heavy (m.c:20)_[i];work (w.c:6) 8\n"
                             "main (m.c:3);twice (t.c:1) 2\n"
                             "main (m.c:4);twice (t.c:1) 16\n";

static EgFlameGraph *view_of(const EgFlameGraph *graph, EgViewOptions options) {
  return eg_flame_graph_new(graph->profile, &options);
}

static guint32 bar_of(const EgFlameGraph *graph, const char *name, guint64 total) {
  for (guint32 node = 0; node < graph->n_nodes; node++)
    if (g_str_equal(eg_flame_graph_get_name(graph, node), name) &&
        (!total || graph->nodes[node].total == total))
      return node;
  g_assert_not_reached();
}

static guint32 follow(const EgFlameGraph *from, guint32 node, const EgFlameGraph *to) {
  g_autoptr(EgCallPath) trail = eg_call_path_new(from, node);
  return eg_call_path_find_node(trail, to);
}

static void test_inlined_bars_come_and_go(void) {
  g_autoptr(EgFlameGraph) all = load_flame_graph(stacks);
  g_autoptr(EgFlameGraph) none = view_of(all, (EgViewOptions){.inlined = EG_INLINED_NONE});
  g_assert_cmpuint(follow(all, bar_of(all, "work", 1), none), ==, bar_of(none, "work", 9));
  g_assert_cmpuint(follow(all, bar_of(all, "light", 1), none), ==, bar_of(none, "main", 27));
  g_assert_cmpuint(follow(none, bar_of(none, "work", 9), all), ==, bar_of(all, "work", 8));
  g_assert_cmpuint(follow(none, bar_of(none, "rare", 1), all), ==, bar_of(all, "rare", 1));
}

static void test_every_bar_finds_itself(void) {
  g_autoptr(EgFlameGraph) plain = load_flame_graph(stacks);
  for (guint variant = 0; variant < 4; variant++) {
    g_autoptr(EgFlameGraph) graph =
        view_of(plain, (EgViewOptions){.grouping = variant & 1, .is_inverted = variant >> 1});
    for (guint32 node = 0; node < graph->n_nodes; node++)
      g_assert_cmpuint(follow(graph, node, graph), ==, node);
  }
}

static void test_calls_that_are_gone(void) {
  g_autoptr(EgFlameGraph) graph = load_flame_graph(stacks);
  g_autoptr(EgFlameGraph) other = load_flame_graph("main;work 3\n");
  g_autoptr(EgFlameGraph) inverted = view_of(graph, (EgViewOptions){.is_inverted = true});
  g_assert_cmpuint(follow(graph, bar_of(graph, "twice", 18), other), ==, EG_INVALID_INDEX);
  g_assert_cmpuint(follow(graph, bar_of(graph, "twice", 18), inverted), ==, EG_INVALID_INDEX);
}

static void keep_draft(gpointer draft, gpointer place) {
  *(EgProfile **)place = draft;
}

/* test_units.py records tests/programs/window-demo.c, with its debug file padded. */
static void test_draft(void) {
  const char *path = g_getenv("EMBERGLASS_RECORDING");
  if (!path) {
    g_test_skip("needs a recording");
    return;
  }
  g_autoptr(EgProfile) draft = NULL;
  g_autoptr(EgProfile) whole = eg_load_profile(
      path, &(EgLoadOptions){0}, &(EgProgress){.data = &draft, .on_partial_profile = keep_draft}, NULL);
  g_assert_nonnull(draft);
  for (guint32 i = 0; i < draft->n_frames; i++)
    g_assert_cmpint(draft->frames[i].status, !=, EG_STATUS_INLINED);
  g_autoptr(EgFlameGraph) early = eg_flame_graph_new(draft, &(EgViewOptions){0});
  g_autoptr(EgFlameGraph) late = eg_flame_graph_new(whole, &(EgViewOptions){0});
  g_assert_cmpuint(early->nodes[0].total, ==, late->nodes[0].total);
  guint32 main_bar = bar_of(early, "main", 0);
  g_assert_cmpint(draft->diagnostics[eg_flame_graph_get_frame(early, main_bar)->diagnostic].kind, ==,
                  EG_DIAGNOSTIC_DEBUG_INFO_UNREAD);
  g_assert_cmpuint(follow(early, main_bar, late), ==, bar_of(late, "main", early->nodes[main_bar].total));
  g_assert_cmpint(eg_flame_graph_get_frame(late, bar_of(late, "mix", 0))->status, ==, EG_STATUS_INLINED);
}

void add_tests(void) {
  g_test_add_func("/call-path/inlined-bars-come-and-go", test_inlined_bars_come_and_go);
  g_test_add_func("/call-path/every-bar-finds-itself", test_every_bar_finds_itself);
  g_test_add_func("/call-path/calls-that-are-gone", test_calls_that_are_gone);
  g_test_add_func("/partial-profile/maps-to-the-full-profile", test_draft);
}
