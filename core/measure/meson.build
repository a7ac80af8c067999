core_sources += files(
  'dims.c',
  'examples.c',
  'line.c',
  'nearest.c',
  'sizes.c',
  'space.c',
)
