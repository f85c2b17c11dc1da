core_sources += files(
  'dwarf-expression.c',
  'unwind-rule.c',
  'unwinder.c',
)
