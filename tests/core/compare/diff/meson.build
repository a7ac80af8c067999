test_programs += {'diff': files('differences.c', 'test-entries.c', 'test-merge.c', 'test-pairing.c')}
