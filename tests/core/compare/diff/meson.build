test_programs += {'diff': files('differences.c', 'test-entries.c', 'test-pairing.c')}
