core_sources += files(
  'attributes.c',
  'constants.c',
  'diff.c',
  'ends.c',
  'entries.c',
  'labels.c',
  'match.c',
  'merge-write.c',
  'merge.c',
  'nodes.c',
  'regions.c',
  'shapes.c',
)
