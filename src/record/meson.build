core_sources += files(
  'record-failure.c',
  'record-processes.c',
  'record-request.c',
  'record-run.c',
)
