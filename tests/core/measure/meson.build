test_programs += {'sizes': files('test-sizes.c', 'test-typeset.c')}
