#pragma once

#include "loader/perf/address-space.h"
#include "loader/perf/record.h"

/* The threads, processes and mappings of the recorded machine, as of the last processed record. */
typedef struct EgMachine EgMachine;

typedef struct {
  gint32 pid;
  guint32 epoch; /* changes whenever cached address lookups become invalid */
  EgAddressSpace *space;
  EgAddressSpace *space_before_exec; /* while execve() has not returned to user space; or NULL */
  char *jitdump_path;                /* or NULL */
  EgDso *jit;                        /* or NULL, if not needed yet */
} EgProcess;

typedef struct {
  EgProcess *process;
  gint32 tid;
  guint32 id;         /* in the builder, or EG_INVALID_INDEX before its first sample */
  const char *name;   /* or NULL */
  guint32 name_label; /* the root location of its stacks, or EG_INVALID_INDEX until it is needed */
} EgRecordedThread;

/* Returns a new machine without processes. It borrows `builder` and `module_table`. */
EgMachine *eg_machine_new(EgBuilder *builder, EgModuleTable *module_table);
void eg_machine_free(EgMachine *self);

/* Returns whether eg_machine_process_record() accepts records of `record_type`. */
bool eg_machine_handles_record_type(guint32 record_type);

/* Applies a mapping, comm, fork or ksymbol `record`. Returns false if it is corrupt. */
[[nodiscard]] bool eg_machine_process_record(EgMachine *self, const EgPerfRecord *record);

/* Returns the thread `tid` of `pid`, created if needed, with `id` and `name_label` set. It is valid until the
 * next call that can add a thread. */
EgRecordedThread *eg_machine_get_sampled_thread(EgMachine *self, gint32 pid, gint32 tid);

/* Records that `process` has run in user mode, which releases its address space from before execve(). */
void eg_perf_process_mark_user_mode(EgProcess *process);

/* Returns the location of `address` in `process`, or in the kernel if `process` is NULL. `time` selects the
 * version of JIT code. Returns EG_INVALID_INDEX if `address` is unmapped. */
guint32 eg_machine_resolve_address(EgMachine *self, EgProcess *process, guint64 address, guint64 time);
