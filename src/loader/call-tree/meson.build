core_sources += files(
  'header.c',
  'number.c',
  'reader.c',
  'row-parser.c',
)
