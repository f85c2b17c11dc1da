#include "symbols/dwarf/dwarf-reader.h"

#include "base/files.h"
#include "symbols/dwarf/debug-image.h"

#include <dwarf.h>
#include <unistd.h>

static Dwarf *open_file(const char *path, const struct stat *expected, Elf **elf) {
  struct stat status;
  int fd = eg_open_regular_file(path, &status, NULL);
  if (fd < 0)
    return NULL;
  bool is_same =
      status.st_ino == expected->st_ino && eg_file_get_mtime(&status) == eg_file_get_mtime(expected);
  *elf = is_same ? elf_begin(fd, ELF_C_READ_MMAP, NULL) : NULL;
  Dwarf *dwarf = *elf ? dwarf_begin_elf(*elf, DWARF_C_READ, NULL) : NULL;
  if (*elf)
    elf_cntl(*elf, ELF_C_FDDONE);
  close(fd);
  return dwarf;
}

EgDwarfReader *eg_dwarf_reader_new(const char *path, const struct stat *status, GBytes *image,
                                   GBytes *alt_debug_file) {
  EgDwarfReader *self = g_new0(EgDwarfReader, 1);
  self->strings = g_string_chunk_new(1 << 16);
  self->causes = g_ptr_array_new_with_free_func(g_free);
  self->paths = g_hash_table_new(NULL, NULL);
  self->functions = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  self->children = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
  self->directory = g_path_get_dirname(path ? path : "/");
  self->dwarf = path ? open_file(path, status, &self->elf_handles[0])
                     : eg_debug_image_open(image, &self->elf_handles[0]);
  self->alt_debug_file = alt_debug_file ? eg_debug_image_open(alt_debug_file, &self->elf_handles[1]) : NULL;
  if (!self->dwarf || (alt_debug_file && !self->alt_debug_file)) {
    eg_dwarf_reader_free(self);
    return NULL;
  }
  if (self->alt_debug_file)
    dwarf_setalt(self->dwarf, self->alt_debug_file);
  return self;
}

void eg_dwarf_reader_free(EgDwarfReader *self) {
  dwarf_end(self->dwarf);
  dwarf_end(self->alt_debug_file);
  elf_end(self->elf_handles[0]);
  elf_end(self->elf_handles[1]);
  g_free(self->directory);
  g_string_chunk_free(self->strings);
  g_ptr_array_unref(self->causes);
  g_hash_table_unref(self->paths);
  g_hash_table_unref(self->functions);
  g_hash_table_unref(self->children);
  g_free(self);
}

static char *normalize_path(const char *path) {
  if (g_path_is_absolute(path)) {
    /* `..` after a symbolic link, as in clang's include paths, cannot be resolved lexically. */
    char *normalized = g_canonicalize_filename(path, NULL);
    if (!strstr(path, "/../") || g_file_test(normalized, G_FILE_TEST_EXISTS))
      return normalized;
    char *real_path = realpath(path, NULL);
    if (real_path)
      g_free(normalized);
    return real_path ? real_path : normalized;
  }
  /* Distributions build with relative paths, like ./malloc/../sysdeps/x.h. */
  const char *dummy_root = "/1/2/3/4/5/6/7/8/";
  g_autofree char *rooted_path = g_canonicalize_filename(path, dummy_root);
  return g_strdup(g_str_has_prefix(rooted_path, dummy_root) ? rooted_path + strlen(dummy_root) : path);
}

const char *eg_dwarf_resolve_path(EgDwarfReader *self, Dwarf_Die *unit, const char *name) {
  if (!name || g_str_equal(name, "???"))
    return NULL;
  const char *path = g_hash_table_lookup(self->paths, name);
  if (path)
    return path;
  /* libdw has joined the compilation directory only to the names that are directly in it. */
  const char *directory = eg_dwarf_get_string_attribute(unit, DW_AT_comp_dir);
  bool is_complete = !directory || g_path_is_absolute(name) ||
                     (g_str_has_prefix(name, directory) && name[strlen(directory)] == '/');
  g_autofree char *full_path = is_complete ? g_strdup(name) : g_build_filename(directory, name, NULL);
  g_autofree char *normalized = normalize_path(full_path);
  path = g_string_chunk_insert(self->strings, normalized);
  g_hash_table_insert(self->paths, (gpointer)name, (gpointer)path);
  return path;
}

/* dwarf_decl_file() aborts on split DWARF and misses file 0 in elfutils 0.188. */
const char *eg_dwarf_get_file_attribute(EgDwarfReader *self, Dwarf_Attribute *attribute) {
  Dwarf_Word index;
  Dwarf_Die unit;
  Dwarf_Files *files;
  size_t n_files;
  if (dwarf_formudata(attribute, &index) != 0 ||
      !dwarf_cu_die(attribute->cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) ||
      dwarf_getsrcfiles(&unit, &files, &n_files) != 0 || index >= n_files)
    return NULL;
  return eg_dwarf_resolve_path(self, &unit, dwarf_filesrc(files, index, NULL, NULL));
}

guint32 eg_dwarf_get_number_attribute(Dwarf_Die *die, guint attribute) {
  Dwarf_Attribute found;
  Dwarf_Word value;
  return dwarf_formudata(dwarf_attr_integrate(die, attribute, &found), &value) == 0 ? (guint32)value : 0;
}

const char *eg_dwarf_get_string_attribute(Dwarf_Die *die, guint attribute) {
  Dwarf_Attribute found;
  return dwarf_formstring(dwarf_attr_integrate(die, attribute, &found));
}

static GPtrArray *get_children(EgDwarfReader *self, Dwarf_Die *die) {
  GPtrArray *children = g_hash_table_lookup(self->children, die->addr);
  if (children)
    return children;
  children = g_ptr_array_new();
  Dwarf_Die child;
  for (int end = dwarf_child(die, &child); end == 0; end = dwarf_siblingof(&child, &child))
    g_ptr_array_add(children, child.addr);
  g_hash_table_insert(self->children, die->addr, children);
  return children;
}

/* DWARF has no parent references, but a DIE is between its ancestor and that ancestor's next sibling. */
bool eg_dwarf_find_parent(EgDwarfReader *self, Dwarf_Die *die, Dwarf_Die *parent) {
  if (!dwarf_diecu(die, parent, NULL, NULL))
    return false;
  for (bool is_nested = false;; is_nested = true) {
    GPtrArray *children = get_children(self, parent);
    guint low = 0;
    for (guint high = children->len; low < high;) {
      guint middle = (low + high) / 2;
      if ((char *)children->pdata[middle] <= (char *)die->addr)
        low = middle + 1;
      else
        high = middle;
    }
    if (low == 0)
      return false;
    if (children->pdata[low - 1] == die->addr)
      return is_nested;
    if (!dwarf_die_addr_die(dwarf_cu_getdwarf(die->cu), children->pdata[low - 1], parent))
      return false;
  }
}
