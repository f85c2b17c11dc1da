core_sources += files(
  'categories.c',
  'completion.c',
  'frames.c',
  'reader.c',
  'section.c',
  'syntax.c',
)
