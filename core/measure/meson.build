core_sources += files(
  'contents.c',
  'dims.c',
  'examples.c',
  'line.c',
  'nearest.c',
  'same-dims.c',
  'sizes.c',
  'space.c',
  'typeset.c',
)
subdir('cost')
subdir('profile')
