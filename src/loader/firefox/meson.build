core_sources += files(
  'frames.c',
  'reader.c',
  'tables.c',
)
