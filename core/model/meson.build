core_sources += files('build.c', 'elem.c', 'numbers.c', 'stated.c')
