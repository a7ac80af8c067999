test_programs += {
  'edit': files(
    'editing.c',
    'test-clauses.c',
    'test-decide.c',
    'test-decisions.c',
    'test-dynamic-refusals.c',
    'test-dynamic.c',
    'test-edits-file.c',
    'test-fold.c',
    'test-kinds.c',
    'test-mentions.c',
    'test-passes.c',
    'test-resize.c',
    'test-surgery.c',
    'test-syntax.c',
  ),
}
