#include "loader/common/unsupported-formats.h"

#include <glib/gi18n.h>

/* Each pattern matches bytes from the start of the file. None may match a file of a supported format. */
static const struct {
  const char *pattern;
  const char *message;
} unsupported_formats[] = {
    {"\\x7fELF", N_("This is a program, not a profile. Record it with “perf record --call-graph dwarf”.")},
    {"MZ.{58}..\\0\\0|\\xcf\\xfa\\xed\\xfe",
     N_("This is a program, not a profile. Record it with “samply record --save-only”.")},
    {"Microsoft C/C\\+\\+ MSF 7",
     N_("This is a PDB file, not a profile. Keep it beside the profile, or name its folder with "
        "“--symbol-path”.")},
    {"DTiJ.\\0\\0\\0|JiTD\\0\\0\\0",
     N_("This is a jitdump, not a profile. Keep it beside the perf.data of the same run, and open that.")},
    {"\\s*(?:\\{.*?\"traceEvents\"\\s*:|\\[\\s*\\{.{0,2000}?\"ph\"\\s*:\\s*\")",
     N_("This is a Chrome trace, which Emberglass does not read. Open it in speedscope and export it from "
        "there, or record a .cpuprofile with “node --cpu-prof”.")},
    {"(?:\\0{8}\\x03\\0{15}|\\0{4}\\x03\\0{7}|\\0{15}\\x03\\0{8}|\\0{7}\\x03\\0{4})|"
     "heap profile: *\\d+: *\\d+ *\\[|heap_v2/\\d|--- (?:contention|threadz|heapz)|goroutine profile: total ",
     N_("This is a legacy pprof profile, which Emberglass does not read. Convert it with “go tool pprof "
        "-proto PROGRAM FILE > cpu.pprof”.")},
    {"go 1\\.\\d+ trace\\0",
     N_("This is a Go execution trace, not a profile. Take one from it with “go tool trace -pprof=sync FILE "
        "> sync.pprof”, or record with “-cpuprofile”.")},
    /* ETL has no magic number: this is the header of the first event, after that of its buffer. */
    {"\\0.{71}\\x02\\0[\\x01\\x02]\\xc0..\\0\\0",
     N_("This is an Event Tracing for Windows log (ETL), which Emberglass does not read. Convert it with "
        "“samply import --save-only FILE”.")},
    {"\\s*BeginHeader[\\r\\n]",
     N_("This is xperf’s dump of a trace, which Emberglass does not read. Convert the ETL file with “samply "
        "import --save-only FILE”.")},
    {"FLR\\0",
     N_("This is a Java Flight Recorder file (JFR), which Emberglass does not read. Convert it with "
        "async-profiler’s “jfrconv -o collapsed FILE”.")},
    {"Nettrace\\x14\\0|Nettrace\\0", N_("This is a .NET trace, which Emberglass does not read. Convert it "
                                        "with “dotnet-trace convert --format "
                                        "Speedscope FILE”.")},
    {"\\s*(?:# callgrind format|version: 1\\s+creator: (?:callgrind|xdebug))",
     N_("This is a Callgrind profile, which holds calls but no stacks. Open it in KCachegrind.")},
    {"\\s*(?:Flat profile:\\s+Each sample counts|Call graph[^\\r\\n]*\\s+granularity:)",
     N_("This is gprof’s report, which can mix functions up. Open gmon.out itself, and name the program with "
        "“--binary”.")},
    {"\\s*#(?:[^\\r\\n]*+[\\r\\n]++#)*? Samples: [^\\r\\n]* of events? '",
     N_("This is the output of “perf report”. Open perf.data itself, or the output of “perf script”.")},
    {"\\s*(?:<\\?xml[^>]*>\\s*)?<(?:!DOCTYPE )?svg\\s",
     N_("This is a picture (SVG), not a profile. Open the profile or the collapsed stacks that it was drawn "
        "from.")},
    {"\\s*(?:<\\?xml[^>]*>\\s*<hotspot_log |--- !(?:Passed|Missed|Analysis)\\s)",
     N_("This is a compiler’s log, not a profile. Open a profile, and add the log with “--remarks”.")},
    {"\\s*(?:Attaching \\d+ probes?\\.\\.\\.|@\\w*\\[[^\\]\\r\\n]*[\\r\\n]|CPU +ID +FUNCTION:NAME)",
     N_("This is the output of bpftrace or DTrace. Collapse it with FlameGraph’s stackcollapse-bpftrace.pl "
        "or stackcollapse.pl.")},
    {"PK\\x03\\x04", N_("This is a zip archive. Unpack it, and open the profile inside.")},
    {"\\xfd7zXZ\\0|BZh[1-9]1AY&SY",
     N_("This file is compressed with xz or bzip2. Unpack it first; only gzip and zstd are read.")},
};

static GRegex *const *get_compiled_patterns(void) {
  static GRegex *patterns[G_N_ELEMENTS(unsupported_formats)];
  static gsize are_compiled;
  if (g_once_init_enter(&are_compiled)) {
    for (gsize i = 0; i < G_N_ELEMENTS(unsupported_formats); i++)
      patterns[i] = g_regex_new(unsupported_formats[i].pattern,
                                G_REGEX_RAW | G_REGEX_DOTALL | G_REGEX_ANCHORED, 0, NULL);
    g_once_init_leave(&are_compiled, true);
  }
  return patterns;
}

const char *eg_detect_unsupported_format(const char *prefix, gsize length) {
  GRegex *const *patterns = get_compiled_patterns();
  for (gsize i = 0; i < G_N_ELEMENTS(unsupported_formats); i++)
    if (g_regex_match_full(patterns[i], prefix, (gssize)length, 0, 0, NULL, NULL))
      return _(unsupported_formats[i].message);
  return NULL;
}
