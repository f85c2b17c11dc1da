#include "support.h"

#include "describe/node-description.h"
#include "render/layout.h"

static const char stacks[] = "a;b 25\na 25\nc;d;e 50\n";

static const char *get_name_at(const EgFlameGraph *graph, const EgViewport *viewport, double x, double y) {
  guint32 node_index = eg_layout_hit_test(graph, viewport, x, y);
  return node_index == EG_INVALID_INDEX ? "" : eg_flame_graph_get_name(graph, node_index);
}

static void test_hit_test(void) {
  static const char *const expected_names[][4] = {{"all", "all", "all", "all"},
                                                  {"a", "a", "c", "c"},
                                                  {"b", "", "d", "d"},
                                                  {"", "", "e", "e"},
                                                  {"", "", "", ""}};
  g_autoptr(EgFlameGraph) graph = load_flame_graph(stacks);
  for (int is_icicle = 0; is_icicle < 2; is_icicle++) {
    EgViewport viewport = {
        .right = 100, .width = 400, .height = 100, .row_height = 20, .is_icicle = is_icicle};
    for (int y = 0; y < 100; y++)
      for (int x = 0; x < 400; x++)
        g_assert_cmpstr(get_name_at(graph, &viewport, x + 0.5, y + 0.5), ==,
                        expected_names[(is_icicle ? y : 99 - y) / 20][x / 100]);
    g_assert_cmpstr(get_name_at(graph, &viewport, -1, is_icicle ? 5 : 95), ==, "");
    g_assert_cmpstr(get_name_at(graph, &viewport, 400, is_icicle ? 5 : 95), ==, "");
  }
}

static void test_zoomed_and_scrolled(void) {
  g_autoptr(EgFlameGraph) graph = load_flame_graph(stacks);
  for (int is_icicle = 0; is_icicle < 2; is_icicle++) {
    EgViewport viewport = {20, 60, 400, 100, 20, 40, is_icicle};
    double y = is_icicle ? 10 : 90;
    g_assert_cmpstr(get_name_at(graph, &viewport, 49, y), ==, "b");
    g_assert_cmpstr(get_name_at(graph, &viewport, 51, y), ==, "");
    g_assert_cmpstr(get_name_at(graph, &viewport, 301, y), ==, "d");
    EgBar bar = eg_layout_get_bar(graph, &viewport, eg_layout_hit_test(graph, &viewport, 301, y));
    g_assert_cmpfloat(bar.x, ==, 300);
    g_assert_cmpfloat(bar.y, ==, y - 10);
  }
}

static void test_subpixel_bar_can_be_hit(void) {
  g_autoptr(EgFlameGraph) graph = load_flame_graph("a 50200\nb;thin 1\nc 49799\n");
  EgViewport viewport = {.right = 100000, .width = 100, .height = 60, .row_height = 20};
  g_assert_cmpstr(get_name_at(graph, &viewport, 50.9, 10), ==, "thin");
  g_assert_cmpstr(get_name_at(graph, &viewport, 51.1, 10), ==, "");
}

void add_tests(void) {
  g_test_add_func("/layout/hit-test", test_hit_test);
  g_test_add_func("/layout/zoomed-and-scrolled", test_zoomed_and_scrolled);
  g_test_add_func("/layout/subpixel-bar-can-be-hit", test_subpixel_bar_can_be_hit);
}
