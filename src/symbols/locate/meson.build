core_sources += files(
  'debuginfod.c',
  'identity.c',
  'locator.c',
  'lookup-error.c',
  'options.c',
  'pdb-id.c',
  'search-context.c',
  'source-lookup.c',
  'source-text.c',
)
