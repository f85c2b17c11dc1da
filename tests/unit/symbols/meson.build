unit_tests += {
  'cause-text': files('cause-text.c'),
  'lazy-loading': files('lazy-loading.c', 'synthetic-elf.c'),
  'source-lookup': files('source-lookup.c'),
  'unwind-rule': files('unwind-rule.c', 'synthetic-elf.c'),
  'unwinder': files('unwinder.c'),
  'unwinder-property': files('unwinder-property.c'),
}
