core_sources += files(
  'nodes.c',
  'reader.c',
)
