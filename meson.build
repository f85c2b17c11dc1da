project(
  'emberglass', 'c',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  # gnu2x is C23: meson knows the name gnu23 only from version 1.4.
  default_options: ['c_std=gnu2x', 'warning_level=2', 'buildtype=release', 'b_lto=true'],
)

app_id = 'org.emberglass.Emberglass'
datadir = get_option('datadir')
cc = meson.get_compiler('c')
minimum_versions = {'gcc': '16', 'clang': '22'}
if cc.get_id() not in minimum_versions or cc.version().version_compare('<' + minimum_versions[cc.get_id()])
  error(
    'Emberglass is written in C23 and requires GCC 16 or clang 22, but the compiler is @0@ @1@. '.format(cc.get_id(), cc.version())
    + 'Set CC to a newer one. On Debian 12: install the package clang-22, and set CC=clang-22.',
  )
endif

gnome = import('gnome')
i18n = import('i18n')

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  '-Wno-missing-field-initializers', '-Wshadow', '-Wvla', '-Wmissing-prototypes', '-Wformat-security',
  language: 'c',
)
# Not every GCC requests a build id by default, and debug packages and profilers need one.
add_project_link_arguments('-Wl,--build-id', language: 'c')

if get_option('window')
  subdir('data')
  subdir('ui')
endif
subdir('po')
subdir('src')
subdir('data/manual')
subdir('tests/bench')
if get_option('unit_tests')
  subdir('tests/unit')
endif
if get_option('fuzzers')
  subdir('tests/fuzz')
endif
