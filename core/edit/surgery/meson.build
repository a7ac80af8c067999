core_sources += files('bypass.c', 'cut.c', 'leftovers.c', 'rename.c', 'spell.c', 'tie.c')
