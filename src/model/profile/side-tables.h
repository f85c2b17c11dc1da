#pragma once

#include <glib.h>
#include <stdint.h>

/* Data that only some formats, or only some loads, provide. */

typedef enum : uint8_t {
  EG_COMPILER_UNKNOWN,
  EG_COMPILER_GCC,
  EG_COMPILER_CLANG,
  EG_COMPILER_RUSTC,
  EG_COMPILER_TRUFFLE,
} EgCompiler;

typedef enum : uint8_t {
  EG_CALL_UNKNOWN, /* the machine code was not read */
  EG_CALL_NONE,    /* the instruction is not a call */
  EG_CALL_DIRECT,
  EG_CALL_VIA_PLT, /* through the dynamic linker's PLT or GOT */
  EG_CALL_INDIRECT,
} EgCallKind;

/* What the machine code shows at one location. Strings are the profile's; symbols have no clone suffix. */
typedef struct {
  const char *symbol; /* of the concrete function that contains the address, or NULL */
  guint32 size;       /* of that function in bytes, or 0 */
  EgCompiler compiler;
  /* The concatenated eg_format_tail_caller_key() of each function that jumps to that function, or NULL. */
  const char *tail_callers;

  EgCallKind call_kind;   /* of the instruction that contains the address */
  guint32 target_size;    /* in bytes, or 0 */
  const char *target;     /* the symbol that it calls, or NULL */
  const char *callee;     /* `target`, demangled */
  bool is_target_guessed; /* the call counts as indirect unless the next frame is `target` */
} EgCallSiteInfo;

/* How often one function called another, as counted by the profiler. */
typedef struct {
  guint64 callee; /* a function index; 64 bits wide because it is the key of EG_UPPER_BOUND() */
  guint32 caller; /* the index of a concrete function, or EG_INVALID_INDEX */
  guint64 count;
} EgCallCount;

/* Each table is NULL if the profile does not have it. The tables by index may be shorter than the array that
 * they extend; profile.h has accessors that allow for that. */
typedef struct {
  const EgCallCount *call_counts;           /* sorted by `callee`; from gprof */
  const guint32 *reported_inclusive_counts; /* by frame index; from flat reports */
  const EgCallSiteInfo *call_site_info;     /* by location index; if the load options request it */
  guint32 n_call_counts, n_reported_inclusive_counts, n_call_site_info;
} EgSideTables;
