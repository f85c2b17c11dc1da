#include "describe/remark-text.h"

#include "describe/decision-text.h"
#include "model/inlining/decisions.h"

#include <glib/gi18n.h>

#define FORCE_OR_SPLIT                                                                                       \
  N_("Move its rare paths into a function of their own, build with `-O3` or with profile feedback, or "      \
     "force it with `always_inline`. Measure: a large function gains little.")
#define MAKE_A_LOOP N_("Turn the recursion into a loop, or test for the base case before the call.")

typedef struct {
  const char *meaning;
  const char *advice;
  const char *rust_advice; /* where it differs */
} Texts;

static const Texts indirect = {
    N_("The call goes through a pointer, so the compiler did not know which function it reaches."),
    N_("Make the target known: call it by name, or build with profile feedback. In C++, mark the class "
       "`final` or pass the function as a template argument."),
    N_("Make the target known: use a generic or an enum in place of `dyn` or a function pointer.")};
static const Texts external = {
    N_("The function is in another library, so the compiler had no code to inline."),
    N_("Call it less often, or link that library statically with link-time optimisation.")};
static const Texts callback = {
    N_("The call goes through a pointer, and between two libraries, so the compiler had no code to inline."),
    N_("Call it less often, or compile both sides together, as `std::sort` does in place of `qsort`.")};
static const Texts start = {
    N_("The runtime makes this call once for the program or thread, so inlining would gain nothing.")};
static const Texts deferred = {
    N_("An early pass put the decision off. The log lacks the later, final one."),
    N_("Add the whole log. With `-flto`, the final decisions are printed when linking.")};
static const Texts split = {
    N_("GCC split the function in two, so as to inline its start. This is the call to the rest.")};
static const Texts recurring = {N_("The function is reached again from within itself."), MAKE_A_LOOP};

/* The first row with a phrase that occurs in the reason explains it. */
static const struct {
  const char *phrases[6];
  Texts texts;
} explanations[] = {
    {{"always_inline", "always inline attribute"}, {N_("The function is marked to be inlined always.")}},
    {{"noinline", "function not inlinable"},
     {N_("The function is marked not to be inlined, was built without "
         "optimisation, or uses something that rules inlining out."),
      N_("Look for `noinline` on the function, and for `-O0` or `-fno-inline` in the build."),
      N_("Look for `#[inline(never)]` on the function, and build with `--release`.")}},
    {{"body not available", "definition is unavailable", "unavailable definition", "no definition"},
     {N_("The compiler saw only a declaration: the function is defined in another file or library."),
      N_("Define it in a header, or build with link-time optimisation (`-flto`)."),
      N_("Mark it `#[inline]`, or set `lto = true` and `codegen-units = 1` in the Cargo profile.")}},
    {{"overwritten at link time", "interposable"},
     {N_("Another library may replace this exported or weak function when the program loads."),
      N_("Make it `static` or hidden (`-fvisibility=hidden`), or build with "
         "`-fno-semantic-interposition`.")}},
    {{"recursi"}, {N_("The function calls itself, so inlining it would never end."), MAKE_A_LOOP}},
    {{"max-inline-insns-auto"},
     {N_("The function is too large for one that is not declared `inline`."),
      N_("Declare it `inline`, which raises the limit, move its rare paths into a function of their own, or "
         "build with `-O3`. Measure: a large function gains little.")}},
    {{"max-inline-insns-single"},
     {N_("The function is too large, even for one declared `inline`."), FORCE_OR_SPLIT}},
    {{"too costly"},
     {N_("The code that inlining would add (the cost) is above the limit for this call (the threshold)."),
      FORCE_OR_SPLIT,
      N_("Mark it `#[inline]`, move its rare paths into a `#[cold]` function, or force it with "
         "`#[inline(always)]`. Measure: a large function gains little.")}},
    {{"large-function-growth", "large_function_growth"},
     {N_("The caller has grown too large from inlining already."),
      N_("Move the hot loop into a smaller function, or raise `--param large-function-growth`.")}},
    {{"inline-unit-growth"},
     {N_("The whole file has used up its allowance for growth by inlining."),
      N_("Build with profile feedback, so that the allowance goes to hot calls, or raise `--param "
         "inline-unit-growth`.")}},
    {{"stack-frame-growth", "too much stack", "stacksize"},
     {N_("The function’s local variables would make the caller’s stack frame too large."),
      N_("Move its large buffers to the heap, or into a function of their own.")}},
    {{"call is unlikely", "call is considered never executed", "call is cold"},
     {N_("The compiler guessed that this call is rare, so it kept the code small."),
      N_("Build with profile feedback, or check for `cold`, `[[unlikely]]` and `__builtin_expect` on the way "
         "here. GCC also takes code in `main` to run once.")}},
    {{"optimizing for size"},
     {N_("The caller is optimised for size, and inlining would add code."),
      N_("Build it with `-O2`, not `-Os`.")}},
    {{"not declared inline", "not inline candidate", "not considered for inlining", "is not optimized",
      "optnone"},
     {N_("At this level of optimisation, the compiler inlines few functions or none."),
      N_("Build with `-O2`, or declare the function `inline`.")}},
    {{"mismatch", "conflicting attributes", "incompatible"},
     {N_("Caller and callee were built for different processor features or with different options."),
      N_("Give both the same `target` attributes and the same flags.")}},
    {{"varargs", "variable argument", "returns twice", "dynamic alloca", "indirect branch"},
     {N_("The function uses something that cannot be copied into a caller, such as `...`, `alloca` or "
         "`setjmp`."),
      N_("Move that part into a function of its own.")}},
    {{"increases the cost of inlining"},
     {N_("Inlining it would make the caller too large to be inlined in turn, which looked like the better "
         "buy."),
      FORCE_OR_SPLIT}},
    {{"threshold="},
     {N_("The code that inlining adds (the cost) is below the limit for this call (the threshold).")}},
};

static EgExplanation translate(const Texts *texts, EgCompiler compiler) {
  const char *advice =
      compiler == EG_COMPILER_RUSTC && texts->rust_advice ? texts->rust_advice : texts->advice;
  return (EgExplanation){_(texts->meaning), advice ? _(advice) : NULL};
}

EgExplanation eg_explain_remark(const EgRemark *remark) {
  if (remark->compiler == EG_COMPILER_TRUFFLE)
    return eg_explain_truffle_remark(remark);
  if (remark->kind == EG_REMARK_DEFERRED && !strstr(remark->reason, "recursi"))
    return translate(&deferred, remark->compiler);
  for (gsize i = 0; i < G_N_ELEMENTS(explanations); i++) {
    /* The rows without advice are those of successes. */
    if ((remark->kind == EG_REMARK_INLINED) != !explanations[i].texts.advice)
      continue;
    for (const char *const *phrase = explanations[i].phrases; *phrase; phrase++)
      if (strstr(remark->reason, *phrase))
        return translate(&explanations[i].texts, remark->compiler);
  }
  return (EgExplanation){0};
}

EgExplanation eg_explain_call(const EgCall *call, const EgReason *reason) {
  if (call->is_startup)
    return translate(&start, call->compiler);
  /* A header or link-time optimisation does not reach into a shared library, whatever the compiler said. */
  if (call->flags & EG_CALL_FLAG_EXTERNAL)
    return translate(call->flags & EG_CALL_FLAG_INDIRECT ? &callback : &external, call->compiler);
  if (call->flags & EG_CALL_FLAG_SPLIT)
    return translate(&split, call->compiler);
  if (reason->remark)
    return eg_explain_remark(reason->remark);
  if (call->flags & EG_CALL_FLAG_INDIRECT)
    return translate(&indirect, call->compiler);
  return call->flags & EG_CALL_FLAG_RECURSIVE ? translate(&recurring, call->compiler) : (EgExplanation){0};
}

const char *eg_compiler_get_name(EgCompiler compiler) {
  static const char *const names[] = {NULL, "GCC", "clang", "rustc", "Truffle"};
  return names[compiler];
}

const char *eg_compiler_get_flag_advice(EgCompiler compiler) {
  static const char *const advice[] = {
      N_("For the compiler’s reasons, build with `-fsave-optimization-record` (GCC, clang) or "
         "`-Cremark=inline` (rustc), and add the build folder or log as remarks."),
      N_("For GCC’s reasons, build with `-fopt-info-inline-optimized-missed`, and add the build log as "
         "remarks."),
      N_("For clang’s reasons, build with `-fsave-optimization-record -foptimization-record-passes=inline`, "
         "and "
         "add the build folder as remarks."),
      N_("For rustc’s reasons, build with `RUSTFLAGS=\"-Cremark=inline -Cdebuginfo=1\"`, and add the build "
         "log as "
         "remarks."),
      N_("For Truffle’s decisions, run with `--engine.TraceInlining --engine.TraceCompilation`, and add the "
         "log "
         "as remarks."),
  };
  return _(advice[compiler]);
}

char *eg_quote_reason(const EgReason *reason) {
  const EgRemark *remark = reason->remark;
  if (!remark || !*remark->reason)
    return NULL;
  const char *compiler = eg_compiler_get_name(remark->compiler);
  g_autofree char *source_name =
      remark->tier ? g_strdup_printf(_("%s, tier %u"), compiler, remark->tier) : g_strdup(compiler);
  if (reason->is_matched_by_name)
    return g_strdup_printf(
        reason->is_ambiguous
            ? _("%s: “%s” (one of several reasons for calls between functions of these names)")
            : _("%s: “%s” (matched by names only)"),
        source_name, remark->reason);
  return g_strdup_printf(reason->is_ambiguous ? _("%s: “%s” (one of several reasons for copies of this call)")
                                              : _("%s: “%s”"),
                         source_name, remark->reason);
}

char *eg_describe_remark_source(const EgProfile *profile, guint32 source) {
  const EgRemarkSource *described =
      &g_array_index(eg_profile_get_remarks(profile)->sources, EgRemarkSource, source);
  guint32 n_remarks;
  guint32 n_matching = eg_count_matching_remarks(profile, source, &n_remarks);
  GString *text = g_string_new(NULL);
  bool is_alone = eg_profile_has_only_decisions(profile);
  if (is_alone)
    g_string_printf(text, _("Decisions in %s: %'u."), described->path, n_remarks);
  else if (n_matching == 0)
    g_string_printf(text,
                    ngettext("The %'u remark in %s matches no call in the profile.",
                             "None of the %'u remarks in %s matches a call in the profile.", n_remarks),
                    n_remarks, described->path);
  else
    g_string_printf(text, _("Remarks in %s: %'u about sampled calls, %'u that match nothing in the profile."),
                    described->path, n_matching, n_remarks - n_matching);
  if (n_matching == 0 && !is_alone)
    g_string_append_printf(
        text, " %s", _("Remarks must come from the recorded build, and the profile must have source lines."));
  if (described->parse_error)
    g_string_append_printf(text, _(" Some could not be read. %s"), described->parse_error);
  return g_string_free(text, false);
}
