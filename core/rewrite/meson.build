core_sources += files(
  'fold.c',
  'rebuild-write.c',
  'rebuild.c',
)
subdir('dynamic')
