#include "symbols/providers/selection.h"

#include "symbols/locate/identity.h"
#include "symbols/locate/locator.h"
#include "symbols/providers/elf-symbolizer.h"
#include "symbols/providers/jit-symbolizer.h"
#include "symbols/providers/kernel-symbolizer.h"
#include "symbols/providers/pdb-symbolizer.h"

void eg_symbolizer_context_clear(EgSymbolizerContext *self) {
  g_clear_pointer(&self->kernel, eg_kernel_free);
}

/* Returns the vdso of this process if it is the `recorded` file, or NULL. */
static EgElfFile *open_matching_vdso(const EgSymbolizerContext *context, const EgRecordedFile *recorded) {
  g_autoptr(EgElfFile) file = g_str_equal(recorded->path, "[vdso]") ? eg_open_running_vdso() : NULL;
  bool is_recorded =
      file && (recorded->build_id ? eg_is_same_build(recorded->build_id, file->build_id)
                                  : eg_kernel_is_running(context->search, &context->recorded_kernel));
  return is_recorded ? g_steal_pointer(&file) : NULL;
}

/* `cache_entry` is as for eg_locate_binary(). */
static EgSymbolizer *open_user_binary(const EgSymbolizerContext *context, const EgModuleKey *key,
                                      const char *cache_entry) {
  EgLookupError lookup_error = {};
  EgElfFile *file = open_matching_vdso(context, &key->file);
  if (!file)
    file = eg_locate_binary(context->search, &key->file, cache_entry, &lookup_error);
  guint64 bias = file && key->addressing == EG_BY_IMAGE_BASE ? eg_elf_file_get_base_address(file) : 0;
  EgBinary *binary = file ? eg_binary_new(context->search, file, key->file.path) : NULL;
  EgSymbolizer *symbolizer = eg_elf_symbolizer_new(context->search, key, binary, bias);
  symbolizer->lookup_error = lookup_error;
  return symbolizer;
}

static EgSymbolizer *open_kallsyms(EgSymbolizerContext *context, const EgModuleKey *key) {
  if (!context->kernel)
    context->kernel = eg_kernel_new(context->search, &context->recorded_kernel);
  return eg_kernel_symbolizer_new(key, context->kernel);
}

static EgSymbolizer *open_kernel_image(EgSymbolizerContext *context, const EgModuleKey *key) {
  guint64 bias;
  EgBinary *vmlinux = eg_kernel_open_image(context->search, &context->recorded_kernel, &bias);
  return vmlinux ? eg_elf_symbolizer_new(context->search, key, vmlinux, bias) : open_kallsyms(context, key);
}

EgSymbolizer *eg_symbolizer_open(EgSymbolizerContext *context, const EgModuleKey *key) {
  switch (key->kind) {
  case EG_MODULE_FILE:
    return open_user_binary(context, key, "elf");
  case EG_MODULE_VDSO:
    return open_user_binary(context, key, "vdso");
  case EG_MODULE_KERNEL:
    return open_kernel_image(context, key);
  case EG_MODULE_KERNEL_MODULE:
    return open_kallsyms(context, key);
  case EG_MODULE_KERNEL_SYMBOL:
    return eg_kernel_symbolizer_new(key, NULL);
  case EG_MODULE_JIT:
    return eg_jit_symbolizer_new(context->search, key);
  case EG_MODULE_WINDOWS:
    return eg_pdb_symbolizer_new(context->search, key);
  }
  g_assert_not_reached();
}

EgSymbolizer *eg_symbolizer_reopen(const EgSymbolSearchContext *search, const EgModule *module,
                                   EgCause *cause) {
  EgElfFile *file = eg_reopen_binary(module, cause);
  if (!file)
    return NULL;
  EgBinary *binary = eg_binary_new(search, file, module->path);
  if (!binary) {
    eg_set_cause(cause, (EgCause){EG_CAUSE_ELF_TRUNCATED});
    return NULL;
  }
  EgModuleKey key = {.kind = g_str_equal(module->path, "[vdso]") ? EG_MODULE_VDSO : EG_MODULE_FILE,
                     .file.path = module->path,
                     .addressing = EG_BY_LINK_TIME_ADDRESS};
  return eg_elf_symbolizer_new(search, &key, binary, 0);
}
