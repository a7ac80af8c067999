test_programs += {'control': files('test-functions.c', 'test-if.c', 'test-loop.c', 'test-scan.c')}
