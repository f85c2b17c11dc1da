#include "symbols/dwarf/debug-info.h"

#include "base/ranges.h"
#include "base/tasks.h"
#include "symbols/dwarf/debug-image.h"
#include "symbols/dwarf/dwarf-unit.h"

#include <dwarf.h>
#include <pthread.h>

struct EgDebugInfo {
  const EgElfFile *file;
  GBytes *image;
  GBytes *alt_debug_file;
  EgRanges units; /* see find_unit_offset() for the values */
  bool is_split;

  pthread_mutex_t lock;
  GPtrArray *idle_readers; /* libdw's handles are not thread-safe, so each thread acquires its own */
};

typedef struct {
  EgDebugInfo *info;
  GCancellable *cancellable;
  Dwarf_Off unit;
  EgResolvedAddress *addresses;
  gsize n_addresses;
} UnitJob;

static EgDwarfReader *acquire_reader(EgDebugInfo *self) {
  pthread_mutex_lock(&self->lock);
  GPtrArray *idle = self->idle_readers;
  EgDwarfReader *reader = idle->len ? g_ptr_array_steal_index(idle, idle->len - 1) : NULL;
  pthread_mutex_unlock(&self->lock);
  bool is_on_disk = self->image == self->file->bytes && self->file->status.st_ino;
  return reader ? reader
                : eg_dwarf_reader_new(is_on_disk ? self->file->path : NULL, &self->file->status, self->image,
                                      self->alt_debug_file);
}

static void release_reader(EgDebugInfo *self, EgDwarfReader *reader) {
  pthread_mutex_lock(&self->lock);
  g_ptr_array_add(self->idle_readers, reader);
  pthread_mutex_unlock(&self->lock);
}

/* Uses the units' own ranges, because clang writes no `.debug_aranges`. Returns false if there are none. */
static bool index_units(EgDebugInfo *self, Dwarf *dwarf) {
  Dwarf_CU *unit = NULL;
  Dwarf_Die die;
  uint8_t type;
  while (dwarf_get_units(dwarf, unit, &unit, NULL, &type, &die, NULL) == 0) {
    self->is_split |= type == DW_UT_skeleton;
    Dwarf_Addr base;
    Dwarf_Addr start;
    Dwarf_Addr end;
    for (ptrdiff_t next = 0; die.addr && (next = dwarf_ranges(&die, next, &base, &start, &end)) > 0;)
      if (start > 1 && end > start)
        eg_ranges_add(&self->units, start, end, G_MAXUINT64 - dwarf_dieoffset(&die));
  }
  eg_ranges_sort(&self->units);
  return self->units.count > 0;
}

/* libdw searches for .dwo files only in the directory of a file that it opened itself, so it is given the
 * file instead of the image if it supports the compression. */
static void prefer_file_to_image(EgDebugInfo *self) {
  const EgElfFile *file = self->file;
  if (self->image == file->bytes || !file->status.st_ino)
    return;
  for (EgSection section = {0}; eg_elf_file_get_next_section(file, &section);) {
    GElf_Chdr header;
    if (gelf_getchdr(section.section, &header) && header.ch_type != ELFCOMPRESS_ZLIB)
      return;
  }
  EgDwarfReader *reader = eg_dwarf_reader_new(file->path, &file->status, file->bytes, self->alt_debug_file);
  if (!reader)
    return;
  g_ptr_array_set_size(self->idle_readers, 0);
  release_reader(self, reader);
  g_bytes_unref(self->image);
  self->image = g_bytes_ref(file->bytes);
}

EgDebugInfo *eg_debug_info_new(const EgElfFile *file, const EgElfFile *alt_debug_file, EgCause *cause) {
  EgDebugInfo *self = g_new0(EgDebugInfo, 1);
  self->file = file;
  pthread_mutex_init(&self->lock, NULL);
  self->idle_readers = g_ptr_array_new_with_free_func((GDestroyNotify)eg_dwarf_reader_free);
  if ((self->image = eg_debug_image_new(file, EG_DEBUG_SECTIONS_UNITS, cause)) &&
      (!alt_debug_file ||
       (self->alt_debug_file = eg_debug_image_new(alt_debug_file, EG_DEBUG_SECTIONS_UNITS, cause)))) {
    EgDwarfReader *reader = acquire_reader(self);
    if (reader)
      release_reader(self, reader);
    if (reader && index_units(self, reader->dwarf)) {
      if (self->is_split)
        prefer_file_to_image(self);
      return self;
    }
    eg_set_cause(cause, (EgCause){EG_CAUSE_DWARF_CORRUPT});
  }
  eg_debug_info_free(self);
  return NULL;
}

void eg_debug_info_free(EgDebugInfo *self) {
  g_ptr_array_unref(self->idle_readers);
  pthread_mutex_destroy(&self->lock);
  eg_ranges_clear(&self->units);
  g_clear_pointer(&self->image, g_bytes_unref);
  g_clear_pointer(&self->alt_debug_file, g_bytes_unref);
  g_free(self);
}

/* Returns the offset of the unit that covers `resolved`, or 0. If several do, the linker kept the code of the
 * first, so range values decrease with the offset. */
static Dwarf_Off find_unit_offset(const EgDebugInfo *self, const EgResolvedAddress *resolved) {
  const EgRange *range = eg_ranges_find(&self->units, resolved->address, NULL);
  return range ? G_MAXUINT64 - range->value : 0;
}

static int compare_by_unit_and_address(gconstpointer a, gconstpointer b) {
  Dwarf_Off first = ((const EgResolvedAddress *)a)->unit_offset;
  Dwarf_Off second = ((const EgResolvedAddress *)b)->unit_offset;
  return first != second ? EG_COMPARE(first, second) : eg_compare_leading_u64(a, b);
}

static int compare_by_count_descending(gconstpointer a, gconstpointer b) {
  return EG_COMPARE(((const UnitJob *)b)->n_addresses, ((const UnitJob *)a)->n_addresses);
}

static void run_unit_job(gpointer data) {
  UnitJob *job = data;
  EgDwarfReader *reader = g_cancellable_is_cancelled(job->cancellable) ? NULL : acquire_reader(job->info);
  if (reader) {
    eg_dwarf_resolve_unit(reader, job->unit, job->addresses, job->n_addresses);
    release_reader(job->info, reader);
  }
}

void eg_debug_info_resolve(EgDebugInfo *self, EgResolvedAddress *addresses, gsize n_addresses,
                           GCancellable *cancellable) {
  for (gsize i = 0; i < n_addresses; i++)
    addresses[i].unit_offset = find_unit_offset(self, &addresses[i]);
  qsort(addresses, n_addresses, sizeof *addresses, compare_by_unit_and_address);
  g_autoptr(GArray) jobs = g_array_new(false, false, sizeof(UnitJob));
  for (gsize i = 0; i < n_addresses;) {
    UnitJob job = {self, cancellable, addresses[i].unit_offset, &addresses[i], 0};
    for (; i < n_addresses && addresses[i].unit_offset == job.unit; i++)
      job.n_addresses++;
    if (job.unit)
      g_array_append_val(jobs, job);
  }
  g_array_sort(jobs, compare_by_count_descending);
  eg_parallel_for(run_unit_job, jobs->data, jobs->len, sizeof(UnitJob));
}
