core_sources += files(
  'simplify.c',
)
