core_sources += files(
  'change.c',
  'comparison.c',
  'diff-plan.c',
  'event-matching.c',
  'function-matching.c',
  'shared-modules.c',
  'tail-calls.c',
)
