#include "support.h"

#include "model/analysis/caller-callee.h"

static const char stacks[] = "main (m.c:1);f (f.c:10);g (g.c:20) 1\n"
                             "main (m.c:2);f (f.c:11)_[i];g (g.c:20) 2\n"
                             "main (m.c:2);f (f.c:12);f (f.c:12);f (f.c:13);h (h.c:30)_[i] 4\n"
                             "main (m.c:3);h (h.c:31);f (f.c:14) 8\n"
                             "main (m.c:4);g (g.c:20) 16\n";

/* Rows are written `name:line=weight/inlined`. */
static void check(const char *name, bool wants_callers, bool by_line, const char *expected) {
  g_autoptr(EgFlameGraph) graph = load_flame_graph(stacks);
  const EgProfile *profile = graph->profile;
  guint32 function = 0;
  while (!g_str_equal(profile->functions[function].name, name))
    function++;
  g_autoptr(GArray) rows = eg_find_call_edges(profile, graph->calls, function, wants_callers, by_line);
  g_autoptr(GString) text = g_string_new(NULL);
  for (guint i = 0; i < rows->len; i++) {
    const EgCallEdge *row = &g_array_index(rows, EgCallEdge, i);
    g_string_append_printf(text, "%s%s", i ? " " : "", profile->functions[row->function].name);
    if (by_line)
      g_string_append_printf(text, ":%u", profile->frames[row->call_frame].line);
    g_string_append_printf(text, "=%u/%u", (guint)row->weight, (guint)row->inlined);
  }
  g_assert_cmpstr(text->str, ==, expected);
}

static void test_callers(void) {
  check("f", true, false, "h=8/0 main=7/2 f=4/0");
  check("f", true, true, "h:31=8/0 main:2=6/2 f:12=4/0 main:1=1/0");
  check("main", true, true, "");
}

static void test_callees(void) {
  check("main", false, false, "g=16/0 h=8/0 f=7/2");
  check("f", false, true, "f:12=4/0 h:13=4/4 g:11=2/0 g:10=1/0");
  check("g", false, false, "");
}

void add_tests(void) {
  g_test_add_func("/caller-callee/callers", test_callers);
  g_test_add_func("/caller-callee/callees", test_callees);
}
