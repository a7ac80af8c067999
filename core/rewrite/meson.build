core_sources += files(
  'fold.c',
  'premises.c',
  'rebuild-interface.c',
  'rebuild-map.c',
  'rebuild-names.c',
  'rebuild-use.c',
  'rebuild-write.c',
  'rebuild.c',
  'truncations.c',
)
subdir('dynamic')
subdir('simplify')
