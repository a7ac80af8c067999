core_sources += files(
  'annotate.c',
  'changes.c',
  'content.c',
  'encode.c',
  'export.c',
  'relocate.c',
  'save.c',
  'types.c',
)
