/* Checks with inotify when debug files are opened. The program's DWARF is in a separate debug file, which
 * refers to an alternate debug file; only loading the DWARF opens the latter. */

#include "disasm/code-reader.h"
#include "support.h"
#include "symbols/providers/binary.h"
#include "symbols/resolve/module-table.h"
#include "synthetic-elf.h"

#include <dwarf.h>
#include <glib/gstdio.h>
#include <libdeflate.h>
#include <sys/inotify.h>
#include <unistd.h>

static constexpr guint64 PLT_ADDRESS = 0x1010;
static constexpr guint64 EH_FRAME_FUNCTION = 0x2000;
static constexpr guint64 DEBUG_FRAME_FUNCTION = 0x2010;

typedef enum : uint8_t { PROGRAM, DEBUG_FILE, ALT_DEBUG_FILE, FILE_COUNT } FileIndex;

typedef struct {
  char *directory;
  char *paths[FILE_COUNT];
  int inotify_fds[FILE_COUNT];
  EgSymbolOptions options;
  EgProgress progress;
  EgSymbolSearchContext search;
} Fixture;

/* Writes and watches one file, and returns its CRC. */
static guint32 write_file(Fixture *fixture, FileIndex index, const char *name,
                          const SyntheticSection *sections, gsize count) {
  g_autoptr(GBytes) bytes = build_elf(EM_X86_64, sections, count);
  gsize size;
  const char *contents = g_bytes_get_data(bytes, &size);
  char *path = fixture->paths[index] = g_build_filename(fixture->directory, name, NULL);
  g_assert_true(g_file_set_contents_full(path, contents, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  fixture->inotify_fds[index] = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
  g_assert_cmpint(inotify_add_watch(fixture->inotify_fds[index], path, IN_OPEN), >=, 0);
  return libdeflate_crc32(0, contents, size);
}

static void set_up(Fixture *fixture, gconstpointer) {
  fixture->directory = g_dir_make_tmp(NULL, NULL);
  fixture->search = (EgSymbolSearchContext){&fixture->options, &fixture->progress};
  write_file(fixture, ALT_DEBUG_FILE, "common", NULL, 0);

  static const char alt_link[] = "common\0\x12\x34";
  g_autoptr(GByteArray) debug_frame = build_cfi(EM_X86_64, CFI_DEBUG_FRAME, DEBUG_FRAME_FUNCTION, 16,
                                                (guint8[]){DW_CFA_def_cfa_offset, 48}, 2);
  const SyntheticSection debug_sections[] = {{".debug_info", "never read", 10},
                                             {".debug_frame", debug_frame->data, debug_frame->len},
                                             {".gnu_debugaltlink", alt_link, sizeof alt_link - 1}};
  struct {
    char name[8];
    guint32 crc;
  } link = {"a.debug",
            write_file(fixture, DEBUG_FILE, "a.debug", debug_sections, G_N_ELEMENTS(debug_sections))};

  guint8 nops[32];
  memset(nops, 0x90, sizeof nops);
  g_autoptr(GByteArray) eh_frame =
      build_cfi(EM_X86_64, CFI_EH_FRAME, EH_FRAME_FUNCTION, 16, (guint8[]){DW_CFA_def_cfa_offset, 32}, 2);
  /* The words are the relative address of `.eh_frame`, the FDE count, and the offsets of the function and its
   * FDE. */
  guint32 fde_offset = 4 + eg_load_u32(eh_frame->data, false);
  struct {
    guint8 encodings[4];
    gint32 words[4];
  } index = {{1, DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4, DW_EH_PE_datarel | DW_EH_PE_sdata4},
             {0x800 - 4, 1, -0x800, 0x800 + (gint32)fde_offset}};
  const SyntheticSection sections[] = {{".plt", nops, sizeof nops, 0x1000, true},
                                       {".text", nops, sizeof nops, EH_FRAME_FUNCTION, true},
                                       {".eh_frame_hdr", &index, sizeof index, 0x2800},
                                       {".eh_frame", eh_frame->data, eh_frame->len, 0x3000},
                                       {".gnu_debuglink", &link, sizeof link}};
  write_file(fixture, PROGRAM, "a", sections, G_N_ELEMENTS(sections));
}

static void tear_down(Fixture *fixture, gconstpointer) {
  for (guint i = 0; i < FILE_COUNT; i++) {
    close(fixture->inotify_fds[i]);
    g_unlink(fixture->paths[i]);
    g_free(fixture->paths[i]);
  }
  g_rmdir(fixture->directory);
  g_free(fixture->directory);
}

/* Returns whether the file was opened since the last call. */
static bool poll_open_event(const Fixture *fixture, FileIndex index) {
  char events[4096];
  return read(fixture->inotify_fds[index], events, sizeof events) > 0;
}

static EgBinary *open_binary(const Fixture *fixture) {
  const char *path = fixture->paths[PROGRAM];
  return eg_binary_new(&fixture->search, eg_elf_file_new_from_path(path, NULL), path);
}

static gint32 get_cfa_offset(EgBinary *binary, guint64 address, bool use_debug_frame) {
  EgUnwindRule rule;
  eg_binary_get_unwind_rule(binary, address, use_debug_frame, &rule);
  eg_unwind_rule_clear(&rule);
  return rule.cfa_offset;
}

static void test_debug_frame_is_read_only_without_eh_frame(Fixture *fixture, gconstpointer) {
  EgBinary *binary = open_binary(fixture);
  g_assert_cmpint(get_cfa_offset(binary, EH_FRAME_FUNCTION, true), ==, 32);
  g_assert_cmpint(get_cfa_offset(binary, PLT_ADDRESS, true), ==, 8);
  g_assert_cmpint(get_cfa_offset(binary, DEBUG_FRAME_FUNCTION, false), ==, 0);
  g_assert_false(poll_open_event(fixture, DEBUG_FILE));

  g_assert_cmpint(get_cfa_offset(binary, DEBUG_FRAME_FUNCTION, true), ==, 48);
  g_assert_true(poll_open_event(fixture, DEBUG_FILE));
  eg_binary_free(binary);
  g_assert_false(poll_open_event(fixture, ALT_DEBUG_FILE));
}

static void test_symbols_require_no_dwarf(Fixture *fixture, gconstpointer) {
  EgBinary *binary = open_binary(fixture);
  g_assert_nonnull(eg_binary_get_symbols(binary));
  g_assert_true(poll_open_event(fixture, DEBUG_FILE));
  g_assert_false(poll_open_event(fixture, ALT_DEBUG_FILE));

  EgResolvedAddress resolved = {.address = EH_FRAME_FUNCTION};
  eg_binary_resolve(binary, &resolved, 1, NULL);
  g_assert_true(poll_open_event(fixture, ALT_DEBUG_FILE));
  g_assert_false(poll_open_event(fixture, DEBUG_FILE));
  EgCause cause = eg_binary_get_dwarf_missing_reason(binary);
  g_assert_cmpint(cause.code, ==, EG_CAUSE_ALT_DEBUG_FILE_MISSING);
  g_assert_cmpstr(cause.strings[0], ==, "common");
  eg_binary_free(binary);
}

static guint32 add_location(const Fixture *fixture, EgModuleTable *table, guint64 address) {
  EgDso *dso = eg_module_table_intern_dso(table, &(EgModuleKey){EG_MODULE_FILE, {fixture->paths[PROGRAM]}});
  return eg_module_table_intern_location(table, dso, address, 0);
}

static void test_plt_requires_no_debug_file(Fixture *fixture, gconstpointer) {
  g_autoptr(EgBuilder) builder = eg_builder_new("test");
  EgModuleTable *table = eg_module_table_new(builder, &fixture->search);
  guint32 location = add_location(fixture, table, PLT_ADDRESS);
  g_assert_cmpint(eg_module_table_get_unwind_rule(table, location, true)->kind, ==, EG_RULE_OFFSETS);
  g_assert_true(eg_module_table_symbolize(table, NULL));
  eg_module_table_free(table);
  g_assert_cmpstr(eg_builder_peek_profile(builder)->functions[0].name, ==, "[plt]");
  g_assert_false(poll_open_event(fixture, DEBUG_FILE));
}

/* Loading must overlap with reading the rest of the recording. */
static void test_first_location_starts_loading(Fixture *fixture, gconstpointer) {
  g_autoptr(EgBuilder) builder = eg_builder_new("test");
  EgModuleTable *table = eg_module_table_new(builder, &fixture->search);
  add_location(fixture, table, PLT_ADDRESS);
  g_assert_false(poll_open_event(fixture, ALT_DEBUG_FILE));
  add_location(fixture, table, EH_FRAME_FUNCTION);
  g_assert_true(poll_open_event(fixture, ALT_DEBUG_FILE));
  eg_module_table_free(table);
}

static void test_disassembly_requires_no_dwarf(Fixture *fixture, gconstpointer) {
  const char *path = fixture->paths[PROGRAM];
  g_autoptr(EgElfFile) file = eg_elf_file_new_from_path(path, NULL);
  EgModule module = {path, .binary = path, .binary_stamp = eg_elf_file_get_stamp(file)};
  g_autoptr(GError) error = NULL;
  EgCodeReader *reader = eg_code_reader_new(&module, &fixture->options, &error);
  g_assert_no_error(error);
  const EgDisassembledSymbol *stub = eg_code_reader_disassemble_symbol(reader, PLT_ADDRESS, &error);
  g_assert_no_error(error);
  eg_code_reader_resolve_frames(reader);
  g_assert_cmpstr(stub->instructions[0].mnemonic, ==, "nop");
  g_assert_false(poll_open_event(fixture, DEBUG_FILE));

  g_assert_nonnull(eg_code_reader_disassemble_symbol(reader, EH_FRAME_FUNCTION, NULL));
  g_assert_false(poll_open_event(fixture, ALT_DEBUG_FILE));
  eg_code_reader_resolve_frames(reader);
  g_assert_true(poll_open_event(fixture, ALT_DEBUG_FILE));
  eg_code_reader_free(reader);
}

static void store_partial_profile(gpointer profile, gpointer destination) {
  *(EgProfile **)destination = profile;
}

static void test_partial_profile_precedes_large_dwarf(Fixture *fixture, gconstpointer) {
  constexpr gsize dwarf_size = 24 << 20;
  g_autofree guint8 *zeros = g_malloc0(dwarf_size);
  const SyntheticSection sections[] = {{".text", zeros, 16, 0x1000, true},
                                       {".debug_info", zeros, dwarf_size}};
  close(fixture->inotify_fds[PROGRAM]);
  g_free(fixture->paths[PROGRAM]);
  write_file(fixture, PROGRAM, "a", sections, G_N_ELEMENTS(sections));
  g_autoptr(EgProfile) partial_profile = NULL;
  fixture->progress = (EgProgress){.data = &partial_profile, .on_partial_profile = store_partial_profile};

  g_autoptr(EgBuilder) builder = eg_builder_new("test");
  EgModuleTable *table = eg_module_table_new(builder, &fixture->search);
  guint32 location = add_location(fixture, table, 0x1000);
  eg_builder_add_sample(builder,
                        &(EgSample){.weight = 1,
                                    .stack = eg_builder_intern_stack(builder, &location, 1),
                                    .thread = EG_INVALID_INDEX,
                                    .event = eg_builder_add_event(builder, "samples", EG_UNIT_SAMPLES)});
  g_assert_true(eg_module_table_symbolize(table, NULL));
  eg_module_table_free(table);
  g_assert_nonnull(partial_profile);
  g_assert_cmpint(partial_profile->diagnostics[0].kind, ==, EG_DIAGNOSTIC_DEBUG_INFO_UNREAD);
  g_assert_cmpint(eg_builder_peek_profile(builder)->diagnostics[0].cause.code, ==, EG_CAUSE_DWARF_CORRUPT);
}

void add_tests(void) {
  g_test_add("/lazy-loading/partial-profile-precedes-large-dwarf", Fixture, NULL, set_up,
             test_partial_profile_precedes_large_dwarf, tear_down);
  g_test_add("/lazy-loading/debug-frame-is-read-only-without-eh-frame", Fixture, NULL, set_up,
             test_debug_frame_is_read_only_without_eh_frame, tear_down);
  g_test_add("/lazy-loading/symbols-require-no-dwarf", Fixture, NULL, set_up, test_symbols_require_no_dwarf,
             tear_down);
  g_test_add("/lazy-loading/plt-requires-no-debug-file", Fixture, NULL, set_up,
             test_plt_requires_no_debug_file, tear_down);
  g_test_add("/lazy-loading/first-location-starts-loading", Fixture, NULL, set_up,
             test_first_location_starts_loading, tear_down);
  g_test_add("/lazy-loading/disassembly-requires-no-dwarf", Fixture, NULL, set_up,
             test_disassembly_requires_no_dwarf, tear_down);
}
