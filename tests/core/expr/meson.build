test_programs += {'expr': files('test-forms.c', 'test-properties.c', 'tree.c')}
