subdir('document')
subdir('widgets')
subdir('graph')
subdir('panels')
subdir('source')
subdir('record')
subdir('window')

app_sources += files(
  'main.c',
)
