#pragma once

#include "symbols/resolve/module-table.h"

/* The executable mappings of a process or the kernel. Reference-counted, and copy-on-write between forked
 * processes. */
typedef struct EgAddressSpace EgAddressSpace;

/* The address range [`start`, `end`) of a module. */
typedef struct {
  guint64 start;
  guint64 end;
  guint64 offset; /* in the module, of `start` */
  EgDso *module;  /* NULL for anonymous memory */
} EgMapping;

EgAddressSpace *eg_address_space_new(void);
EgAddressSpace *eg_address_space_ref(EgAddressSpace *self);
void eg_address_space_unref(EgAddressSpace *self);

/* Inserts a copy of `mapping`, and returns whether it replaced part of another. If `*self` is shared, first
 * replaces that reference with a private copy. */
bool eg_address_space_map(EgAddressSpace **self, const EgMapping *mapping);

/* Returns the mapping that contains `address`, valid until `self` changes, or NULL. */
const EgMapping *eg_address_space_find(const EgAddressSpace *self, guint64 address);
