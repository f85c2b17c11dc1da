core_sources += files(
  'locations.c',
  'reader.c',
  'tables.c',
)

pprof_messages = custom_target(
  input: 'pprof.proto',
  output: ['pprof.pb-c.c', 'pprof.pb-c.h'],
  command: [find_program('protoc-c', 'protoc'), '--c_out=@OUTDIR@', '-I@CURRENT_SOURCE_DIR@', 'pprof.proto'],
)
core_sources += pprof_messages[0]
