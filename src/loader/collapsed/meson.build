core_sources += files(
  'frames.c',
  'reader.c',
  'syntax.c',
)
