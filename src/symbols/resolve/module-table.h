#pragma once

#include "model/profile/builder.h"
#include "symbols/providers/module-key.h"
#include "symbols/unwind/unwind-rule.h"

/* The modules of a recording. It converts a module and an offset to a location of a builder, supplies unwind
 * rules, and finally sets the frames of every location. One thread may use it at a time. */
typedef struct EgModuleTable EgModuleTable;

/* One module, valid as long as its table. Its files are opened when it gets its first location. */
typedef struct EgDso EgDso;

/* `builder` and `search` must outlive the result. `search` may be modified until the first location is added.
 */
EgModuleTable *eg_module_table_new(EgBuilder *builder, const EgSymbolSearchContext *search);
void eg_module_table_free(EgModuleTable *self);

/* Sets the `build_id` for modules at `path` whose key has none. Conflicting ids for one path cancel out. */
void eg_module_table_add_build_id(EgModuleTable *self, const char *path, const char *build_id);

/* Sets the members of EgRecordedKernel that the parameters name. Copies `ref_reloc_symbol`. */
void eg_module_table_set_kernel_mapping(EgModuleTable *self, const char *ref_reloc_symbol,
                                        guint64 ref_reloc_address, guint64 end);

/* Returns the module for `key`, whose strings it copies. */
EgDso *eg_module_table_intern_dso(EgModuleTable *self, const EgModuleKey *key);

/* Returns the builder's location for `offset` in `dso`. `time` matters only in JIT code; see
 * eg_jit_symbols_find(). */
guint32 eg_module_table_intern_location(EgModuleTable *self, EgDso *dso, guint64 offset, guint64 time);

/* Returns the builder's location for `offset` in `dso`. `name` is used if no symbol covers it; it may be
 * NULL, and must outlive `self`. */
guint32 eg_module_table_intern_named_location(EgModuleTable *self, EgDso *dso, guint64 offset,
                                              const char *name);

/* Returns the unwind rule of `location`, valid until the next location is added. The rule is cached, so only
 * the first `use_debug_frame` counts; see eg_binary_get_unwind_rule(). */
const EgUnwindRule *eg_module_table_get_unwind_rule(EgModuleTable *self, guint32 location,
                                                    bool use_debug_frame);

/* Returns whether the location `caller` appears to be the runtime's code that starts a thread. `callee` is
 * the location that it calls, or EG_INVALID_INDEX. */
bool eg_module_table_is_thread_entry(EgModuleTable *self, guint32 caller, guint32 callee);

/* Sets the frames of all locations. If the debug files are large, it first passes a partial profile to the
 * search's `progress`. Returns false and sets `error` only if it was cancelled. */
[[nodiscard]] bool eg_module_table_symbolize(EgModuleTable *self, GError **error);
