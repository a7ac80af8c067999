core_sources += files('control.c', 'if.c', 'induction.c', 'loop.c', 'scan.c', 'sequence-map.c')
