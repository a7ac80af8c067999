core_sources += files(
  'analyze.c',
  'apply-dynamic.c',
  'apply-name.c',
  'apply-shape.c',
  'apply-value.c',
  'cache.c',
  'clause.c',
  'draft.c',
  'edits-file.c',
  'edits.c',
  'kinds.c',
  'resize.c',
  'syntax.c',
  'words.c',
)

subdir('surgery')
