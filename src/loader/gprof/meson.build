core_sources += files(
  'estimate.c',
  'gmon.c',
  'program.c',
  'reader.c',
)
