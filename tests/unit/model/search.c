#include "support.h"

#include "describe/node-description.h"
#include "model/view/search.h"

static const char stacks[] = "main;parse (src/read.c:1);parse (src/read.c:2);parse_word (src/word.c:1) 1\n"
                             "main;parse_line (src/read.c:9) 2\n"
                             "main;Draw (gfx/paint.c:3) 4\n"
                             "main;sort<Parser>(std::string) 8\n"
                             "main;a.b 16\n"
                             "main;axb 32\n";

static void test_shares(void) {
  static const struct {
    EgQuery query;
    guint64 weight;
  } cases[] = {
      {{"parse"}, 3},
      {{"draw"}, 4},
      {{"DRAW"}, 0},
      {{"main"}, 63},
      {{"string"}, 0},
      {{"sort<Parser>"}, 8},
      {{"a.b"}, 16},
      {{"a.b", true}, 48},
      {{"^parse$|^draw\\Z", true}, 5},
      {{"paint"}, 4},
      {{"paint", false, EG_SEARCH_NAMES}, 0},
      {{"src"}, 0},
      {{"src/"}, 3},
      {{"src", false, EG_SEARCH_FILES}, 3},
      {{"parse", false, EG_SEARCH_MODULES}, 0},
  };
  g_autoptr(EgFlameGraph) graph = load_flame_graph(stacks);
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(EgMatches) matches = eg_search_flame_graph(graph, &cases[i].query, NULL);
    g_test_message("%s", cases[i].query.text);
    g_assert_cmpuint(matches->weight, ==, cases[i].weight);
  }
}

static void test_stops(void) {
  g_autoptr(EgFlameGraph) graph = load_flame_graph(stacks);
  g_autoptr(EgMatches) matches = eg_search_flame_graph(graph, &(EgQuery){"parse"}, NULL);
  guint n_lit = 0;
  for (guint32 node = 0; node < graph->n_nodes; node++)
    n_lit += matches->is_match[node];
  g_assert_cmpuint(n_lit, ==, 4);
  g_assert_cmpuint(matches->outermost_nodes->len, ==, 2);
  g_assert_cmpstr(eg_flame_graph_get_name(graph, g_array_index(matches->outermost_nodes, guint32, 0)), ==,
                  "parse");
  g_assert_cmpstr(eg_flame_graph_get_name(graph, g_array_index(matches->outermost_nodes, guint32, 1)), ==,
                  "parse_line");
}

void add_tests(void) {
  g_test_add_func("/search/shares", test_shares);
  g_test_add_func("/search/stops", test_stops);
}
