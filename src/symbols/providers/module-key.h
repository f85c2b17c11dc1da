#pragma once

#include "symbols/locate/search-context.h"

/* perf's name for the kernel image. */
#define EG_KERNEL_NAME "[kernel.kallsyms]"

/* What a module is, which also determines the meaning of an offset in it. */
typedef enum : uint8_t {
  EG_MODULE_FILE, /* see EgAddressing, also for the vdso */
  EG_MODULE_VDSO,
  EG_MODULE_KERNEL, /* offsets are run-time addresses, for this kind and the next three */
  EG_MODULE_KERNEL_MODULE,
  EG_MODULE_KERNEL_SYMBOL, /* one function that the recording names itself, such as a BPF program */
  EG_MODULE_JIT,
  EG_MODULE_WINDOWS, /* offsets are relative to the image base, and the build id is the PDB's */
} EgModuleKind;

/* The origin of the offsets in an ELF file. */
typedef enum : uint8_t {
  EG_BY_FILE_OFFSET,
  EG_BY_IMAGE_BASE, /* the address of its first segment */
  EG_BY_LINK_TIME_ADDRESS,
} EgAddressing;

/* A module as a recording identifies it. It does not own its strings. */
typedef struct {
  EgModuleKind kind;
  EgRecordedFile file; /* for JIT code, the path is that of the jitdump, or empty */
  guint64 start;       /* the load address of a kernel module */
  gint32 pid;          /* of JIT code */
  EgAddressing addressing;
  const char *pdb_path; /* of a Windows module */
} EgModuleKey;
