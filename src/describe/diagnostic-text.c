#include "describe/diagnostic-text.h"

#include "describe/cause-text.h"
#include "describe/weight-text.h"

#include <glib/gi18n.h>

static const struct {
  const char *id;
  const char *title;
  const char *effect;
  const char *remedy;
} texts[EG_N_DIAGNOSTIC_KINDS] = {
    [EG_DIAGNOSTIC_FILE_TRUNCATED] =
        {"cut-short", N_("The file is incomplete"),
         N_("Every whole sample before the break is shown; how many followed is unknown."),
         N_("Copy all of it again. If perf wrote it, record again and stop perf with Ctrl+C so that it can "
            "finish.")},
    [EG_DIAGNOSTIC_UNREADABLE_LINES] =
        {"unreadable-lines", N_("Unreadable lines"), N_("They are left out of the graph."),
         N_("Mend or remove them. A line of collapsed stacks is frames between "
            "semicolons, a space and a count: `main;work 12`.")},
    [EG_DIAGNOSTIC_UNREADABLE_RECORDS] = {"unreadable-records", N_("Damaged records"),
                                          N_("They are left out of the graph."),
                                          N_("Copy the file again, or record again.")},
    [EG_DIAGNOSTIC_LOST_SAMPLES] =
        {"lost-samples", N_("Lost samples"),
         N_("The kernel dropped samples while recording, so busy moments weigh too little."),
         N_("Record with a larger buffer (`-m 16M`) or a lower frequency (`-F 999`).")},
    [EG_DIAGNOSTIC_MISSED_SAMPLES] =
        {"missed-samples", N_("Missed samples"),
         N_("Truffle’s sampler could not keep to its period, so times are too short and may be skewed."),
         N_("Run with a longer `--cpusampler.Period`, or a lower `--cpusampler.StackLimit`.")},
    [EG_DIAGNOSTIC_HARDWARE_TRACE] =
        {"hardware-trace", N_("Hardware trace not decoded"),
         N_("The file holds a processor trace; only its ordinary samples are shown."),
         N_("Turn the trace into samples with `perf inject --itrace=i100usg --strip`.")},
    [EG_DIAGNOSTIC_NO_CALL_GRAPH] = {"no-call-graph", N_("No call graph"),
                                     N_("Samples show the function that was running, but not who called it."),
                                     N_("Record with `perf record --call-graph dwarf`.")},
    [EG_DIAGNOSTIC_BINARY_MISSING] =
        {"binary-missing", N_("Binary missing"),
         N_("Its functions cannot be named, and stacks may end there."),
         N_("Locate the recorded binary, or name its folder with `--symbol-path` or `--sysroot`.")},
    [EG_DIAGNOSTIC_BINARY_REBUILT] =
        {"binary-rebuilt", N_("Binary rebuilt since the recording"),
         N_("It would give wrong names, so it is not used."),
         N_("Record again, or locate the recorded build, or name its folder with `--symbol-path`.")},
    [EG_DIAGNOSTIC_BINARY_UNREADABLE] =
        {"binary-unreadable", N_("Binary unreadable"),
         N_("Its functions cannot be named, and stacks may end there."),
         N_("Locate an intact copy of the binary, or name its folder with `--symbol-path`.")},
    [EG_DIAGNOSTIC_NO_DEBUG_INFO] = {"no-debug-info", N_("No debug information"),
                                     N_("Inlined functions and source lines are unknown there."),
                                     N_("Build with `-g`, or install the debug package.")},
    [EG_DIAGNOSTIC_DEBUG_INFO_UNREAD] = {"debug-info-unread", N_("Debug information not read yet"),
                                         N_("Until it is, inlined functions and source lines are unknown."),
                                         N_("Let loading finish. If it was cancelled, reload.")},
    [EG_DIAGNOSTIC_NO_SYMBOLS] =
        {"no-symbols", N_("Unnamed functions"), N_("perf found no symbols there when it printed this text."),
         N_("Install the debug packages, then open perf.data itself or run `perf script` again.")},
    [EG_DIAGNOSTIC_INLINING_NOT_PRINTED] =
        {"inlining-not-printed", N_("Inlining unknown"),
         N_("perf printed no inlined function for this module, so it may not have looked."),
         N_("Open perf.data itself, or print it with `perf script --inline -F +srcline`.")},
    [EG_DIAGNOSTIC_FLAT_REPORT] =
        {"flat-report", N_("A flat report is not a set of stacks"),
         N_("It does not say who called whom. The table has each line’s counts; the "
            "graph has only their own samples."),
         N_("Print it as a tree, with `Profile.print()`.")},
    [EG_DIAGNOSTIC_RECURSION_FLATTENED] =
        {"recursion-flattened", N_("This report is not a set of stacks"),
         N_("Its callees outweigh their callers, as with recur=:flat. Each line’s own samples are right, but "
            "not its callers or totals."),
         N_("Print it with `Profile.print(recur=:off)`, and fold recursion here.")},
    [EG_DIAGNOSTIC_ROWS_OMITTED] =
        {"rows-left-out", N_("Rows left out of the report"),
         N_("Their samples are shown as [not listed], on the last caller that is known."),
         N_("Copy all of it. In Julia, print it without `mincount`, `maxdepth` and `noisefloor`; in Visual "
            "Studio, turn off noise reduction.")},
    [EG_DIAGNOSTIC_NAMES_TRUNCATED] =
        {"names-cut", N_("Names cut off"),
         N_("The report was too narrow to show whether these functions were inlined."),
         N_("Print it with `Profile.print(IOContext(stdout, :displaysize => (50, 1000)))`.")},
    [EG_DIAGNOSTIC_RUNTIME_HIDDEN] =
        {"runtime-hidden", N_("Julia’s C code is hidden"),
         N_("Garbage collection, run-time dispatch and code generation count as their callers’ own time. Of "
            "compilation, only type inference and optimisation show."),
         N_("Print the report with `Profile.print(C=true)`.")},
    [EG_DIAGNOSTIC_NO_ADDRESSES] =
        {"no-addresses", N_("Inlining unknown"),
         N_("The export has names but no addresses, so it cannot tell which functions were inlined."),
         N_("Build with a PDB or `-g`, record with `samply record --save-only`, and open that profile beside "
            "the program.")},
    [EG_DIAGNOSTIC_KERNEL_SYMBOLS] =
        {"kernel-symbols", N_("Kernel symbols hidden or missing"), N_("Kernel functions cannot be named."),
         N_("Run `sudo sysctl kernel.kptr_restrict=0 kernel.perf_event_paranoid=1` and record again, or "
            "name a folder that holds the recorded kernel’s vmlinux with `--symbol-path`.")},
    [EG_DIAGNOSTIC_JIT_SYMBOLS] =
        {"jit-symbols", N_("No names for generated code"),
         N_("Functions that a JIT compiler made cannot be named."),
         N_("Have the runtime write a perf map or a jitdump "
            "(`node --perf-basic-prof`), and keep it in /tmp or beside the profile.")},
    [EG_DIAGNOSTIC_PDB_MISSING] = {"pdb-missing", N_("PDB missing"),
                                   N_("Inlined functions, source lines and often names are unknown there."),
                                   N_("Locate the PDB of the recorded build, keep it beside the profile, or "
                                      "name its folder or symbol store with `--symbol-path`.")},
    [EG_DIAGNOSTIC_NO_SYMBOLIZER] =
        {"no-symbolizer", N_("llvm-symbolizer missing"),
         N_("The PDB was found, but cannot be read without it."),
         N_("Install LLVM 15 or later (`sudo apt install llvm-22`), then reload.")},
    [EG_DIAGNOSTIC_NEWER_FORMAT] =
        {"newer-format", N_("Newer version of the format"),
         N_("It was read as the newest version that Emberglass knows, so whatever has changed since is "
            "missed."),
         N_("Check the result in the program that wrote the file, or update Emberglass.")},
    [EG_DIAGNOSTIC_CALLERS_ESTIMATED] =
        {"callers-estimated", N_("Callers’ widths are estimated from call counts"),
         N_("gprof measures each function’s own time, but records no stacks, so every call is taken to cost "
            "the same. Time in shared libraries is missing."),
         N_("For real stacks, record with `perf record --call-graph dwarf`.")},
    [EG_DIAGNOSTIC_UNMAPPED_CODE] =
        {"unmapped-code", N_("Addresses outside any known binary"),
         N_("The recording does not say what code was there."),
         N_("Record with `--call-graph dwarf`, and with a larger buffer (`-m 16M`) if records were lost.")},
    [EG_DIAGNOSTIC_STACK_TRUNCATED] =
        {"stack-truncated", N_("Truncated stacks"),
         N_("perf copied too little of the stack to reach the outermost callers."),
         N_("Record with `--call-graph dwarf,32768`.")},
    [EG_DIAGNOSTIC_CHAIN_TRUNCATED] =
        {"chain-truncated", N_("Truncated call chains"),
         N_("Recording stopped at its depth limit, before the outermost callers."),
         N_("Run `sudo sysctl kernel.perf_event_max_stack=1024` and record again, "
            "or record with `--call-graph dwarf,32768`.")},
    [EG_DIAGNOSTIC_CALLER_SKIPPED] = {"caller-skipped", N_("Frame-pointer chains skip callers"),
                                      N_("A function had set up no frame, so its caller was not recorded."),
                                      N_("Record with `--call-graph dwarf`, or build with "
                                         "`-fno-omit-frame-pointer -mno-omit-leaf-frame-pointer`.")},
    [EG_DIAGNOSTIC_CHAIN_BROKEN] =
        {"chain-broken", N_("Broken frame-pointer chains"),
         N_("The chain ends in code that keeps no frame pointer, so no caller was recorded."),
         N_("Record with `--call-graph dwarf`, or build everything with `-fno-omit-frame-pointer`.")},
    [EG_DIAGNOSTIC_UNWINDING_FAILED] =
        {"unwinding-failed", N_("Stacks that cannot be unwound"), N_("The outer callers are unknown."),
         N_("Supply any missing binaries, and build with `-fasynchronous-unwind-tables`. Outside x86-64 and "
            "AArch64, record with `-g`.")},
};

const char *eg_diagnostic_get_id(EgDiagnosticKind kind) {
  return texts[kind].id;
}

const char *eg_diagnostic_get_title(EgDiagnosticKind kind) {
  return _(texts[kind].title);
}

const char *eg_diagnostic_get_effect(EgDiagnosticKind kind) {
  return _(texts[kind].effect);
}

const char *eg_diagnostic_get_remedy(EgDiagnosticKind kind) {
  return _(texts[kind].remedy);
}

char *eg_diagnostic_explain(const EgDiagnostic *diagnostic) {
  const char *title = eg_diagnostic_get_title(diagnostic->kind);
  const char *effect = eg_diagnostic_get_effect(diagnostic->kind);
  g_autofree char *cause = eg_cause_describe(&diagnostic->cause);
  return cause ? g_strdup_printf("%s (%s). %s", title, cause, effect)
               : g_strdup_printf("%s. %s", title, effect);
}

char *eg_diagnostic_group_format_headline(const EgDiagnosticGroup *item) {
  g_autofree char *title = g_strdup_printf(item->side == EG_SIDE_BEFORE  ? _("Before — %s")
                                           : item->side == EG_SIDE_AFTER ? _("After — %s")
                                                                         : "%s",
                                           eg_diagnostic_get_title(item->kind));
  if (item->fraction < 0)
    return g_strdup(title);
  g_autofree char *fraction = eg_format_percentage(item->fraction);
  if (item->kind == EG_DIAGNOSTIC_UNREADABLE_LINES)
    return g_strdup_printf(_("%s: %'lu (%s of lines)"), title, (gulong)item->count, fraction);
  return g_strdup_printf(_("%s: %s of samples"), title, fraction);
}

char *eg_diagnostic_entry_describe(const EgDiagnosticEntry *entry) {
  const char *subject = entry->diagnostic->subject;
  g_autofree char *cause = eg_cause_describe(&entry->diagnostic->cause);
  return subject && cause ? g_strdup_printf("%s: %s", subject, cause) : g_strdup(subject ? subject : cause);
}
