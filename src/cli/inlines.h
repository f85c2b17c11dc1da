#pragma once

#include "cli/command.h"
#include "cli/json-writer.h"
#include "model/inlining/inlining.h"

/* The rows of the `inlines` report, after filtering and --limit. Pointers are borrowed. */
typedef struct {
  const EgCommandContext *context;
  const EgInlining *inlining;
  GArray *functions;    /* guint32 function indices */
  GPtrArray *hot_calls; /* pointers to the EgHotCall elements of `inlining` */
  guint max_sites;      /* the maximum number of call sites to print for each function */
  bool lists_unmatched;
  const char *function_name; /* the value of --function, or NULL */
} EgInlinesReport;

/* Prints `report` on standard output as text. */
void eg_print_inlines_text(const EgInlinesReport *report);

/* Prints `report` on standard output as one JSON object. */
void eg_print_inlines_json(const EgInlinesReport *report);

/* Prints the JIT compiler's inlining decisions in `report` on standard output; nothing if there are none. */
void eg_print_decisions_text(const EgInlinesReport *report);

/* Writes the JIT compiler's inlining decisions in `report` as the member `decisions` of the open object of
 * `json`. */
void eg_write_decisions_json(EgJsonWriter *json, const EgInlinesReport *report);
