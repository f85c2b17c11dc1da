core_sources += files(
  'count.c',
  'hybrid-events.c',
  'import.c',
  'line-reader.c',
  'lines.c',
  'node-stacks.c',
  'options.c',
  'unsupported-formats.c',
)
