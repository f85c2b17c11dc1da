core_sources += files(
  'demangle.c',
  'elf-file.c',
  'instructions.c',
  'plt.c',
  'symbol-table.c',
)
