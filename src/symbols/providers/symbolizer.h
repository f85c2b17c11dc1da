#pragma once

#include "model/profile/builder.h"
#include "symbols/locate/lookup-error.h"
#include "symbols/providers/binary.h"
#include "symbols/providers/module-key.h"

/* A symbolizer converts the addresses of one module to unwind rules and frames. Each source of symbols is a
 * provider: it implements EgSymbolizerClass, with EgSymbolizer as the first member of its instances, and
 * selection.c selects it. A missing file is no failure: the frames then have a diagnostic.
 *
 * One thread may use a symbolizer at a time. The order of use is eg_symbolizer_get_address_key() to
 * eg_symbolizer_get_unwind_rule() while samples are read, eg_symbolizer_resolve(),
 * eg_symbolizer_write_frames().
 */
typedef struct EgSymbolizer EgSymbolizer;

/* The functions below give the contracts. Only `write_frames` and `free` are required. */
typedef struct {
  guint64 (*get_address_key)(EgSymbolizer *self, guint64 offset, guint64 time);
  guint64 (*get_address)(EgSymbolizer *self, guint64 key);
  void (*prefetch)(EgSymbolizer *self, guint64 address);
  void (*get_unwind_rule)(EgSymbolizer *self, guint64 address, bool use_debug_frame, EgUnwindRule *rule);
  EgBinary *(*get_binary)(EgSymbolizer *self);
  void (*resolve)(EgSymbolizer *self, GArray *addresses, GCancellable *cancellable);
  void (*write_frames)(EgSymbolizer *self, EgBuilder *builder, const GArray *addresses);
  void (*free)(EgSymbolizer *self);
} EgSymbolizerClass;

struct EgSymbolizer {
  const EgSymbolizerClass *class;
  EgModuleKey key;            /* its strings must outlive the symbolizer */
  EgLookupError lookup_error; /* why the module's file is missing or stale */
  bool is_stale;              /* the file was found, but must not name any frame */
};

void eg_symbolizer_free(EgSymbolizer *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EgSymbolizer, eg_symbolizer_free)

/* Returns a key for the code that was at `offset` at `time`; equal keys have equal frames. It is `offset`,
 * unless the provider's code can change, as JIT code does. */
static inline guint64 eg_symbolizer_get_address_key(EgSymbolizer *self, guint64 offset, guint64 time) {
  return self->class->get_address_key ? self->class->get_address_key(self, offset, time) : offset;
}

/* Returns the address for `key` that the other functions take: in an ELF file, the link-time address. */
guint64 eg_symbolizer_get_address(EgSymbolizer *self, guint64 key);

/* Announces that `address` will be resolved, so that what it requires can load in the background. */
void eg_symbolizer_prefetch(EgSymbolizer *self, guint64 address);

/* Initializes `rule`, as eg_binary_get_unwind_rule() does, or to EG_RULE_NO_BINARY. The caller clears it with
 * eg_unwind_rule_clear(), and may use it as long as `self`. */
void eg_symbolizer_get_unwind_rule(EgSymbolizer *self, guint64 address, bool use_debug_frame,
                                   EgUnwindRule *rule);

/* Returns the module's machine code, which `self` owns, or NULL if there is none or it is stale. */
EgBinary *eg_symbolizer_get_binary(EgSymbolizer *self);

/* Marks the module's file as stale, so that its frames get the diagnostic `kind` with a copy of `cause`. */
void eg_symbolizer_reject_file(EgSymbolizer *self, EgDiagnosticKind kind, EgCause cause);

/* Looks up `addresses`, an array of EgResolvedAddress that it may reorder, in the debug information.
 * Different symbolizers may do this in parallel. `cancellable` may be NULL. */
void eg_symbolizer_resolve(EgSymbolizer *self, GArray *addresses, GCancellable *cancellable);

/* Adds the module to `builder`, and sets the frames of the location of each element of `addresses`. For a
 * partial profile, `addresses` are unresolved, and the frames come from symbol tables. Resolved addresses
 * must always be written to the same builder. */
void eg_symbolizer_write_frames(EgSymbolizer *self, EgBuilder *builder, const GArray *addresses);
