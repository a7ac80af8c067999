subdir('control')
subdir('microsoft')
subdir('ml')
subdir('nn')
subdir('tensor')

test_programs += {'listing': files('test-listing.c', 'test-rows.c')}
