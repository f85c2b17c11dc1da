#include "loader/julia/categories.h"

#include "base/text.h"

/* Prefixes of C function names. Since Julia 1.8, exported functions start with `ijl_` instead of `jl_`. */
static const char *const compiler_prefixes[] = {
    "jl_type_infer", "jl_compile_", "jl_generate_fptr", "_jl_compile_", "jl_emit_",
    "emit_function", "llvm::",      "_ZN4llvm",         "_ZNK4llvm",    NULL};
static const char *const collector_prefixes[] = {"jl_gc_collect", "_jl_gc_collect",       "gc_mark_",
                                                 "gc_sweep_",     "jl_safepoint_wait_gc", NULL};
static const char *const method_lookup_prefixes[] = {"jl_lookup_generic", "jl_gf_invoke_lookup",
                                                     "jl_mt_assoc_by_type", NULL};
static const char *const dispatcher_prefixes[] = {"jl_apply_generic", "jl_invoke", "_jl_invoke", NULL};
static const char *const scheduler_prefixes[] = {
    "jl_task_get_next", "jl_gc_threadfun", "jl_parallel_gc_threadfun", "jl_concurrent_gc_threadfun", NULL};

static bool has_any_prefix(const char *name, const char *const *prefixes) {
  return eg_text_starts_with_any(name + g_str_has_prefix(name, "ijl_"), prefixes);
}

static EgFrameCategory categorize_c_function(const char *name) {
  if (has_any_prefix(name, compiler_prefixes))
    return EG_CATEGORY_COMPILATION;
  if (has_any_prefix(name, collector_prefixes))
    return EG_CATEGORY_GARBAGE_COLLECTION;
  if (has_any_prefix(name, method_lookup_prefixes))
    return EG_CATEGORY_DISPATCH;
  return has_any_prefix(name, scheduler_prefixes) ? EG_CATEGORY_IDLE : EG_CATEGORY_NONE;
}

/* A narrow report truncates the start of a path, so a suffix of `base_name` also matches. */
static bool is_in_file(const char *file, const char *base_name) {
  const char *suffix = g_strrstr(file, "…") ? g_strrstr(file, "…") + strlen("…") : NULL;
  return g_str_has_suffix(file, base_name) || (suffix && g_str_has_suffix(base_name, suffix));
}

static EgFrameCategory categorize_julia_function(const char *name, const char *file) {
  if (g_str_has_prefix(file, "@Compiler/") || g_str_has_prefix(file, "@Base/compiler/") ||
      g_str_has_prefix(file, "@Base/../Compiler/") || strstr(file, "/base/compiler/") ||
      (g_str_has_prefix(name, "typeinf") && is_in_file(file, "typeinfer.jl")))
    return EG_CATEGORY_COMPILATION;
  if (g_str_equal(name, "gc") && is_in_file(file, "gcutils.jl"))
    return EG_CATEGORY_GARBAGE_COLLECTION;
  return g_str_has_prefix(name, "poptask") && is_in_file(file, "task.jl") ? EG_CATEGORY_IDLE
                                                                          : EG_CATEGORY_NONE;
}

EgJuliaCategories eg_julia_categorize_frame(const char *name, const char *file, bool is_c,
                                            EgFrameCategory inherited) {
  if (is_c && inherited == EG_CATEGORY_NONE && has_any_prefix(name, dispatcher_prefixes))
    return (EgJuliaCategories){EG_CATEGORY_DISPATCH, EG_CATEGORY_NONE};
  EgFrameCategory category = is_c ? categorize_c_function(name) : categorize_julia_function(name, file);
  /* Dynamic dispatch inside the compiler counts as compilation. */
  if (category == EG_CATEGORY_NONE || (category == EG_CATEGORY_DISPATCH && inherited != EG_CATEGORY_NONE))
    category = inherited;
  return (EgJuliaCategories){category, category};
}
