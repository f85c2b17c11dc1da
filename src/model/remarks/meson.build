core_sources += files(
  'remark-files.c',
  'remark-index.c',
  'remark-names.c',
  'remarks.c',
)
