core_sources += files(
  'annotate.c',
  'changes.c',
  'content.c',
  'encode.c',
  'export.c',
  'extract.c',
  'relocate.c',
  'reproducer.c',
  'save.c',
  'scrub.c',
  'slice.c',
  'types.c',
)
