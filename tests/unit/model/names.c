#include "support.h"

#include "model/profile/names.h"

static void test_shortening(void) {
  static const char *const cases[][3] = {
      {"main", "main", "main"},
      {"app::trailing<long>(long) requires std::integral<long>", "app::trailing<…>", "trailing"},
      {"a::B<int>::run() const requires a::ok<int> && b::ok<int>", "B::run", "run"},
      {"this test requires setup", "this test requires setup", "this test requires setup"},
      {"void std::sort<int*, std::less<int> >(int*, int*, std::less<int>)", "std::sort<…>", "sort"},
      {"std::vector<int, std::allocator<int> >::push_back(int const&)", "vector::push_back", "push_back"},
      {"std::map<int, int>::operator[](int const&)", "map::operator[]", "operator[]"},
      {"a::B::operator<(a::B const&) const", "B::operator<", "operator<"},
      {"a::B::operator->() const", "B::operator->", "operator->"},
      {"a::B<int>::~B()", "B::~B", "~B"},
      {"operator new(unsigned long)", "operator new", "operator new"},
      {"int largest<int>(int, int)", "largest<…>", "largest"},
      {"std::vector<int> collect<int>(int)", "collect<…>", "collect"},
      {"a::B::operator std::vector<int>() const", "B::operator std::vector<…>", "operator std::vector"},
      {"Game.Shapes.Sphere.Intersect(class Game.Ray&)", "Sphere.Intersect", "Intersect"},
      {"Game.Sphere..ctor(int32)", "Sphere..ctor", ".ctor"},
      {"push!(a::Vector{Any})", "push!", "push!"},
      {"(anonymous namespace)::helper(int)", "helper", "helper"},
      {"a::name[abi:cxx11](int)", "a::name", "name"},
      {"run(int)::{lambda(int)#2}::operator()(int) const", "run::{lambda#2}", "{lambda#2}"},
      {"<alloc::vec::Vec<T> as core::ops::drop::Drop>::drop", "Vec::drop", "drop"},
      {"core::ptr::drop_in_place::<alloc::string::String>", "ptr::drop_in_place", "drop_in_place"},
      {"std::rt::lang_start::h0123456789abcdef", "rt::lang_start", "lang_start"},
      {"core::num::<impl u64>::wrapping_mul", "u64::wrapping_mul", "wrapping_mul"},
      {"<&mut I as core::iter::Iterator>::next", "<&mut I>::next", "next"},
      {"core::cmp::impls::<impl core::cmp::PartialEq for &a::Key<T>>::eq", "<&Key>::eq", "eq"},
      {"core::ptr::const_ptr::<impl *const T>::add", "<*const T>::add", "add"},
      {"<&dyn ops::Fn<(), Output = i32> + marker::Sync + Send as FnOnce<()>>::call_once", "<&Fn>::call_once",
       "call_once"},
      {"app::main::{{closure}}", "main::{{closure}}", "{{closure}}"},
      {"net/http.(*conn).serve", "http.(*conn).serve", "http.(*conn).serve"},
      {"runtime.mallocgc", "runtime.mallocgc", "runtime.mallocgc"},
      {"java/util/HashMap.get", "HashMap.get", "HashMap.get"},
      {"java/util/HashMap.<init>", "HashMap.<init>", "HashMap.<init>"},
      {"Ljava/util/HashMap;::get", "HashMap::get", "get"},
      {"java/util/HashMap:::get", "HashMap::get", "get"},
      {"<module>", "<module>", "<module>"},
      {"Parser.parse.<locals>.step", "Parser.parse.<locals>.step", "Parser.parse.<locals>.step"},
      {"py::Parser.parse:/srv/app/parser.py", "py::Parser.parse", "Parser.parse"},
      {"[unknown libc.so.6]", "[unknown libc.so.6]", "[unknown libc.so.6]"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *brief = eg_name_shorten(cases[i][0], EG_NAME_SHORT);
    g_autofree char *bare = eg_name_shorten(cases[i][0], EG_NAME_BARE);
    if (!g_str_equal(brief, cases[i][1]) || !g_str_equal(bare, cases[i][2])) {
      g_test_message("%s became %s and %s", cases[i][0], brief, bare);
      g_test_fail();
    }
  }
}

static void test_what_a_function_goes_by(void) {
  const EgFunction function = {.name = "demo::Node<int>::grow(int)"};
  g_assert_true(eg_function_matches_name(&function, "grow"));
  g_assert_true(eg_function_matches_name(&function, "Node::grow"));
  g_assert_false(eg_function_matches_name(&function, "row"));
  g_assert_false(eg_function_matches_name(&function, "Node"));
}

void add_tests(void) {
  g_test_add_func("/names/shortening", test_shortening);
  g_test_add_func("/names/what-a-function-goes-by", test_what_a_function_goes_by);
}
