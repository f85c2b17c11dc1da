# The library must be instrumented too, which only the folder's own options can ask for:
#   CC=clang-22 meson setup build/fuzz -Dfuzzers=true -Dwindow=false -Db_sanitize=address,undefined -Db_lundef=false \
#     -Dc_args='-fsanitize=fuzzer-no-link -fno-sanitize-recover=all -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION'
assert(
  cc.get_id() == 'clang' and '-fsanitize=fuzzer-no-link' in get_option('c_args'),
  'The fuzzers need the options given at the top of tests/fuzz/meson.build.',
)

loading = declare_dependency(sources: files('load.c'), link_args: '-Wl,--wrap=open64')
fuzzers = {
  'call-tree': loading,
  'collapsed': loading,
  'gmon': [],
  'jitdump': declare_dependency(sources: files('jit-lookups.c')),
  'julia': loading,
  'kallsyms': [],
  'names': [],
  'pdb-id': [],
  'perf-data': loading,
  'perf-map': declare_dependency(sources: files('jit-lookups.c')),
  'perf-script': loading,
  'truffle': loading,
  'remarks': [],
}
foreach name, support : fuzzers
  executable('fuzz-' + name, name + '.c', dependencies: [core, support], link_args: '-fsanitize=fuzzer')
endforeach
foreach name : ['firefox', 'pprof', 'speedscope', 'v8']
  executable(
    'fuzz-' + name,
    'one-format.c',
    c_args: '-DFORMAT=eg_@0@_format'.format(name),
    dependencies: [core, loading],
    link_args: '-fsanitize=fuzzer',
  )
endforeach
