core_sources += files(
  'frame-text.c',
  'frames.c',
  'header.c',
  'reader.c',
  'syntax.c',
)
