/* Sequences and optionals. */
#include "check.h"

TEST (members_keep_their_own_shapes)
{
  check ("SequenceAt(SequenceConstruct(float[N], float[H,W]), -1)", "float[H,W]");
  check ("SequenceAt(SequenceInsert(SequenceConstruct(float[N]), float[H], 0), 0)", "float[H]");
  check ("SequenceAt(SequenceErase(SequenceConstruct(float[N], float[H]), 0), 0)", "float[H]");
  check ("SequenceLength(SequenceInsert(SequenceEmpty(), float[N]))", "int64[] = [1]");
  check_conflict ("SequenceAt(SequenceConstruct(float[N]), 1)", "within the sequence");
}

TEST (an_unknown_position_gives_what_all_share)
{
  check ("SequenceAt(SequenceConstruct(float[N,2], float[N,3]), int64[])", "float[N,?]");
  check ("SequenceAt(sequence(float[N,2]), 0)", "float[N,2]");
}

TEST (splits)
{
  check ("SequenceAt(SplitToSequence<axis=1>(float[N,5], {2,3}), 1)", "float[N,3]");
  check ("SequenceAt(SplitToSequence<keepdims=0>(float[N,5]), 0)", "float[5]");
  check ("SequenceLength(SplitToSequence(float[N], 4))", "int64[] = [(N + 3)//4]");
  check ("SequenceAt(SplitToSequence(float[N], 4), -1)", "float[(N - 1) % 4 + 1]");
}

TEST (joins)
{
  check ("ConcatFromSequence<axis=0>(SequenceConstruct(float[N], float[H]))", "float[N + H]");
  check ("ConcatFromSequence<axis=-1, new_axis=1>(SplitToSequence<keepdims=0>(float[N,5]))", "float[5,N]");
  check ("ConcatFromSequence<axis=0>(SplitToSequence(float[N,5], 4))", "float[N,5]");
  check_conflict ("ConcatFromSequence<axis=0>(SequenceEmpty())", "cannot be empty");
}

TEST (optionals)
{
  check ("OptionalGetElement(Optional(float[N]))", "float[N]");
  check ("OptionalGetElement(optional(float[N]))", "float[N]");
  check ("OptionalHasElement(Optional(float[N]))", "bool[] = [1]");
  check ("OptionalHasElement(Optional<type=float[2]>())", "bool[] = [0]");
  check_conflict ("OptionalGetElement(Optional<type=float[2]>())", "cannot be empty");
}
