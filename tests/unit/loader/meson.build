unit_tests += {
  'ordered-events': files('ordered-events.c'),
}
