core_sources += files(
  'attributes.c',
  'constants.c',
  'diff.c',
  'ends.c',
  'entries.c',
  'labels.c',
  'match.c',
  'nodes.c',
  'regions.c',
  'shapes.c',
)
