/* Proofs by cases: on the sides of a choice, and on the residues of a variable. */
#include "expr/terms.h"

enum
{
  MAX_WORK = 100000,
  MAX_TOTAL_WORK = 4000000, /* after which one analysis tries only short proofs */
  MAX_LATE_WORK = 1000,
  MAX_SPLITS = 24,
  MAX_MODULUS = 64,
  MAX_PROVED_SIZE = 400,
};

typedef struct
{
  DsAlgebra *algebra;
  guint64 work_limit;
  guint depth;
} Proof;

/* The innermost atom that cases would remove. */
typedef struct
{
  const DsAtom *choice;
  DsAtom *variable;
  gint64 modulus;
} Split;

static gint64
smallest_factor (gint64 number)
{
  for (gint64 factor = 2; factor <= MAX_MODULUS; factor++)
    if (number % factor == 0)
      return factor;
  return 0;
}

static void
consider_division (Split *split, const DsAtom *division)
{
  DsExpr p = division->args[0], c = division->args[1];

  for (guint i = 0; ds_is_int (c) && i < ds_count_terms (p); i++)
    {
      DsTerm term = p.terms->items[i];
      DsAtom *variable = ds_get_factor (term.atom, 0);
      gint64 modulus = smallest_factor (c.constant / ds_gcd (c.constant, term.coefficient));

      if (ds_atom_is_variable (variable) && modulus != 0
          && (split->variable == NULL || modulus < split->modulus))
        {
          split->variable = variable;
          split->modulus = modulus;
        }
    }
}

static void
find_split (Split *split, DsExpr e)
{
  for (guint i = 0; i < ds_count_terms (e) && split->choice == NULL; i++)
    {
      const DsAtom *atom = e.terms->items[i].atom;

      for (guint j = 0; j < atom->n_args; j++)
        find_split (split, atom->args[j]);
      if (atom->kind == DS_ATOM_FLOORDIV)
        consider_division (split, atom);
      else if (split->choice == NULL && atom->kind >= DS_ATOM_MIN && atom->kind <= DS_ATOM_BROADCAST)
        split->choice = atom;
    }
}

static DsExpr
question_of (const DsAtom *choice)
{
  if (choice->kind == DS_ATOM_SELECT)
    return choice->args[0];
  if (choice->kind == DS_ATOM_BROADCAST)
    return ds_eq (choice->args[0], ds_int (1));
  return ds_le (choice->args[0], choice->args[1]);
}

static gboolean prove (Proof *proof, DsExpr goal);

static gboolean
prove_given (Proof *proof, DsExpr goal, DsExpr condition)
{
  guint mark = ds_facts_mark (proof->algebra);
  gboolean proved = !ds_learn (proof->algebra, condition)
                    || (ds_facts_mark (proof->algebra) != mark && prove (proof, goal));

  ds_facts_undo (proof->algebra, mark);
  return proved;
}

static gboolean
prove_for_residues (Proof *proof, DsExpr goal, const Split *split)
{
  guint mark = ds_facts_mark (proof->algebra);
  gboolean proved = TRUE;

  for (gint64 residue = 0; proved && residue < split->modulus; residue++)
    {
      proved =
          !ds_learn_residue (proof->algebra, split->variable, split->modulus, residue) || prove (proof, goal);
      ds_facts_undo (proof->algebra, mark);
    }
  return proved;
}

static gboolean
prove_by_cases (Proof *proof, DsExpr goal)
{
  Split split = { 0 };
  gboolean proved;

  find_split (&split, goal);
  proof->depth++;
  if (split.choice != NULL)
    {
      DsExpr question = question_of (split.choice);

      proved = prove_given (proof, goal, question) && prove_given (proof, goal, ds_not (question));
    }
  else
    proved = split.variable != NULL && prove_for_residues (proof, goal, &split);
  proof->depth--;
  return proved;
}

static gboolean
prove (Proof *proof, DsExpr goal)
{
  const DsAtom *atom;
  gboolean holds;

  goal = ds_truth (ds_simplify (goal));
  if (!ds_is_symbolic (goal))
    return ds_is (goal, 1);
  if (proof->algebra->work > proof->work_limit || goal.terms->traits.size > MAX_PROVED_SIZE
      || ds_falls_below (goal, 1))
    return FALSE;
  atom = ds_condition_atom (goal, &holds);
  if (atom->kind == DS_ATOM_AND && holds)
    return prove (proof, atom->args[0]) && prove (proof, atom->args[1]);
  if (ds_is_unknown (ds_simplify_given (ds_int (1), ds_not (goal))))
    return TRUE;

  return proof->depth < MAX_SPLITS && prove_by_cases (proof, goal);
}

static DsExpr
search_proof (DsExpr goal, DsExpr unused G_GNUC_UNUSED)
{
  DsAlgebra *algebra = goal.terms->algebra;
  guint64 before = algebra->work;
  Proof proof = { algebra, before + (algebra->proof_work < MAX_TOTAL_WORK ? MAX_WORK : MAX_LATE_WORK) };
  gboolean proved;

  DsFocus focus = algebra->focus;

  algebra->focus = ds_focus_add (focus, &goal.terms->traits);
  proof.algebra->suppositions++;
  proved = prove (&proof, goal);
  algebra->focus = focus;
  proof.algebra->suppositions--;
  algebra->proof_work += algebra->work - before;
  return ds_int (proved);
}

gboolean
ds_proves (DsExpr condition)
{
  condition = ds_truth (ds_simplify (condition));
  if (ds_is_symbolic (condition) && !ds_is_spent (condition.terms->algebra))
    condition = ds_remember (DS_MEMO_PROOF, search_proof, condition, ds_int (0));
  return ds_is (condition, 1);
}

gboolean
ds_proves_equal (DsExpr a, DsExpr b)
{
  return ds_same (a, b) || ds_proves (ds_eq (a, b));
}

gboolean
ds_proves_order_aside (DsAlgebra *algebra, DsExpr a, DsExpr b, guint64 *work)
{
  guint64 before = algebra->work, proof_work = algebra->proof_work;
  gboolean is_proved = ds_proves (ds_le (a, b));

  *work += algebra->work - before;
  algebra->work = before;
  algebra->proof_work = proof_work;
  return is_proved;
}
