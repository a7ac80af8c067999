test_programs += {'infer': files('test-declarations.c', 'test-problems.c', 'test-requirements.c', 'test-traces.c')}
