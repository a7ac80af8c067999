core_sources += files(
  'analyze.c',
  'apply-dynamic.c',
  'apply-name.c',
  'apply-shape.c',
  'apply-value.c',
  'carry.c',
  'draft.c',
  'edits-file.c',
  'edits.c',
  'syntax.c',
  'words.c',
)
