#pragma once

#include "model/profile/cause.h"

/* What a profile can lack. The manual and the JSON output call a diagnostic a problem. */
typedef enum : uint8_t {
  EG_DIAGNOSTIC_FILE_TRUNCATED,
  EG_DIAGNOSTIC_UNREADABLE_LINES,
  EG_DIAGNOSTIC_UNREADABLE_RECORDS,
  EG_DIAGNOSTIC_LOST_SAMPLES,
  EG_DIAGNOSTIC_MISSED_SAMPLES,
  EG_DIAGNOSTIC_HARDWARE_TRACE,
  EG_DIAGNOSTIC_NO_CALL_GRAPH,
  EG_DIAGNOSTIC_BINARY_MISSING,
  EG_DIAGNOSTIC_BINARY_REBUILT,
  EG_DIAGNOSTIC_BINARY_UNREADABLE,
  EG_DIAGNOSTIC_NO_DEBUG_INFO,
  EG_DIAGNOSTIC_DEBUG_INFO_UNREAD,
  EG_DIAGNOSTIC_NO_SYMBOLS,
  EG_DIAGNOSTIC_INLINING_NOT_PRINTED,
  EG_DIAGNOSTIC_FLAT_REPORT,
  EG_DIAGNOSTIC_RECURSION_FLATTENED,
  EG_DIAGNOSTIC_ROWS_OMITTED,
  EG_DIAGNOSTIC_NAMES_TRUNCATED,
  EG_DIAGNOSTIC_RUNTIME_HIDDEN,
  EG_DIAGNOSTIC_NO_ADDRESSES,
  EG_DIAGNOSTIC_KERNEL_SYMBOLS,
  EG_DIAGNOSTIC_JIT_SYMBOLS,
  EG_DIAGNOSTIC_PDB_MISSING,
  EG_DIAGNOSTIC_NO_SYMBOLIZER,
  EG_DIAGNOSTIC_NEWER_FORMAT,
  EG_DIAGNOSTIC_CALLERS_ESTIMATED,
  EG_DIAGNOSTIC_UNMAPPED_CODE,
  EG_DIAGNOSTIC_STACK_TRUNCATED,
  EG_DIAGNOSTIC_CHAIN_TRUNCATED,
  EG_DIAGNOSTIC_CALLER_SKIPPED,
  EG_DIAGNOSTIC_CHAIN_BROKEN,
  EG_DIAGNOSTIC_UNWINDING_FAILED,
  EG_N_DIAGNOSTIC_KINDS,
} EgDiagnosticKind;

/* The input of a comparison that something belongs to. */
typedef enum : uint8_t {
  EG_SIDE_NONE,
  EG_SIDE_BEFORE,
  EG_SIDE_AFTER,
} EgDiffSide;

/* One thing that a profile lacks. It affects the samples whose frames refer to it, and `count` more. */
typedef struct {
  EgDiagnosticKind kind;
  EgDiffSide side;     /* EG_SIDE_NONE except in a comparison of two files */
  const char *subject; /* a module path or an event name, or NULL */
  EgCause cause;
  guint64 count;
  guint64 denominator; /* what `count` is a part of, or 0 for the profile's sample count */
} EgDiagnostic;
