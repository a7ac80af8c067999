core_sources += files('format.c', 'profile.c', 'ranges.c', 'risks.c', 'steering.c')
