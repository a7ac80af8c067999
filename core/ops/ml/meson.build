core_sources += files(
  'features.c',
  'maps.c',
  'predictors.c',
  'tables.c',
)
