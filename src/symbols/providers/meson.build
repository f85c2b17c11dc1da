core_sources += files(
  'binary.c',
  'jit.c',
  'kallsyms.c',
  'kernel.c',
  'llvm-symbolizer.c',
  'pdb.c',
)
