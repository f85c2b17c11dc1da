core_sources += files(
  'build-log.c',
  'gcc-json.c',
  'gcc-message.c',
  'llvm-message.c',
  'llvm-yaml.c',
)
