#pragma once

#include "symbols/providers/kernel.h"
#include "symbols/providers/symbolizer.h"

/* Returns a symbolizer for the kernel image or the kernel module `key` that uses the kallsyms of `kernel`,
 * which must outlive it. For EG_MODULE_KERNEL_SYMBOL, whose path is its name, `kernel` is NULL. */
EgSymbolizer *eg_kernel_symbolizer_new(const EgModuleKey *key, EgKernel *kernel);
