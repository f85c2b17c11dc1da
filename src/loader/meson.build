subdir('call-tree')
subdir('collapsed')
subdir('common')
subdir('firefox')
subdir('gprof')
subdir('julia')
subdir('perf')
subdir('perf-script')
subdir('pprof')
subdir('remarks')
subdir('speedscope')
subdir('truffle')
subdir('v8')

core_sources += files(
  'formats.c',
  'loader.c',
  'remark-sources.c',
)
