#include "support.h"

#include "model/inlining/inlining-nodes.h"

/* `main` calls `work` from many lines. The node of `work` groups them all, and one line has the most weight.
 */
static void test_node_maps_to_its_site_with_the_most_weight(void) {
  g_autoptr(GString) stacks = g_string_new("other (b.c:5);work (a.c:1)_[i] 50\n");
  for (guint line = 1; line <= 20000; line++)
    g_string_append_printf(stacks, "main (b.c:%u);work (a.c:1)_[i] %d\n", line, line == 777 ? 9 : 1);
  g_autoptr(EgFlameGraph) graph = load_flame_graph(stacks->str);
  g_autoptr(EgInlining) inlining = eg_inlining_new(graph->profile, &graph->options);
  guint32 first = graph->row_starts[2];
  g_assert_cmpuint(graph->n_nodes - first, ==, 2);
  const guint32 expected_lines[] = {777, 5}; /* under `main`, then under `other` */
  for (guint32 i = 0; i < 2; i++) {
    const EgCallSite *site = eg_find_call_site_for_node(inlining, graph, first + i);
    g_assert_cmpuint(graph->profile->frames[site->caller].line, ==, expected_lines[i]);
    g_assert_cmpuint(eg_find_node_for_call_site(graph, site), ==, first + i);
  }
  g_assert_null(eg_find_call_site_for_node(inlining, graph, 0));
}

void add_tests(void) {
  g_test_add_func("/inlining-nodes/node-maps-to-its-site-with-the-most-weight",
                  test_node_maps_to_its_site_with_the_most_weight);
}
