test_programs += {'ml': files(
  'test-features.c',
  'test-predictors.c',
)}
