config = configuration_data()
config.set_quoted('APP_ID', app_id)
config.set_quoted('GETTEXT_PACKAGE', meson.project_name())
config.set_quoted('LOCALEDIR', get_option('prefix') / get_option('localedir'))
config.set_quoted('PACKAGE_VERSION', meson.project_version())
configure_file(output: 'config.h', configuration: config)

# Each directory appends its files to one of these lists.
core_sources = []
graphics_sources = []
cli_sources = []
app_sources = []
foreach directory : ['base', 'model', 'describe', 'symbols', 'disasm', 'loader', 'render', 'export', 'record', 'cli', 'app']
  subdir(directory)
endforeach

core_dependencies = [
  declare_dependency(sources: pprof_messages[1], dependencies: dependency('libprotobuf-c')),
  dependency('gio-unix-2.0', version: '>= 2.74', include_type: 'system'),
  dependency('libdw', version: '>= 0.188'),
  dependency('libelf'),
  dependency('libdeflate'),
  dependency('liblzma'),
  dependency('libzstd'),
  dependency('yaml-0.1'),
  dependency('yajl', version: '>= 2.1'),
  dependency('libxxhash').partial_dependency(compile_args: true),
  dependency('libdebuginfod').partial_dependency(compile_args: true),
  dependency('capstone', version: '>= 4', include_type: 'system').partial_dependency(compile_args: true),
  dependency('dl'),
  cc.find_library('csv', has_headers: 'csv.h'),
  cc.find_library('iberty', has_headers: 'libiberty/demangle.h'),
  cc.find_library('m'),
]
core_pch = '../build-aux/pch/core-pch.h'
core_library = static_library('core', core_sources, c_pch: core_pch, dependencies: core_dependencies)
core = declare_dependency(link_with: core_library, include_directories: '.', dependencies: core_dependencies)

graphics_dependencies = [core, dependency('pangocairo', include_type: 'system'), dependency('cairo-pdf', include_type: 'system')]
graphics_library = static_library('graphics', graphics_sources, c_pch: core_pch, dependencies: graphics_dependencies)
graphics = declare_dependency(link_with: graphics_library, dependencies: graphics_dependencies)

cli = executable('emberglass-cli', cli_sources, c_pch: core_pch, dependencies: graphics, install: true)
programs = [cli]

if get_option('window')
  programs += executable(
    'emberglass',
    resources,
    app_sources,
    c_pch: '../build-aux/pch/app-pch.h',
    dependencies: [
      graphics,
      dependency('gtk4', version: '>= 4.8', include_type: 'system'),
      dependency('gtksourceview-5', include_type: 'system'),
      dependency('libadwaita-1', version: '>= 1.2', include_type: 'system'),
    ],
    install: true,
  )
endif
