core_sources += files(
  'aarch64.c',
  'architecture.c',
  'x86-64.c',
)
