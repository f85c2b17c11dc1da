core_sources += files(
  'log.c',
  'sampler-json.c',
  'sampler-text.c',
  'sampler-tree.c',
  'tiers.c',
)
