# Each directory mirrors one of src/, and appends its files to this dictionary as 'test name': files(...).
unit_tests = {}
foreach directory : ['base', 'model', 'symbols', 'loader', 'render', 'export', 'record']
  subdir(directory)
endforeach

unit_support = static_library('unit-support', 'support.c', dependencies: graphics)
foreach name, sources : unit_tests
  test(
    name,
    executable('test-' + name, sources, link_with: unit_support, include_directories: '.', dependencies: graphics),
    env: ['EMBERGLASS_VALIDATE=1', 'G_DEBUG=fatal-warnings'],
    suite: 'unit',
    timeout: 240,
  )
endforeach

if get_option('window')
  subdir('app')
endif
