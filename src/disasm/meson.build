core_sources += files(
  'code-reader.c',
  'decoder.c',
  'disassembly.c',
)
