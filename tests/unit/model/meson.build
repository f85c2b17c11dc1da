unit_tests += {
  'activity': files('activity.c'),
  'builder': files('builder.c'),
  'call-path': files('call-path.c'),
  'caller-callee': files('caller-callee.c'),
  'inlining-nodes': files('inlining-nodes.c'),
  'names': files('names.c'),
  'search': files('search.c'),
}
