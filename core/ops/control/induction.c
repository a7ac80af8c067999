/* Loop, for all its trips at once, by induction over the trip number.
 *
 * Each carried value has a guess that holds at the start of every trip. A pass runs the body on the guesses
 * and checks them against its outputs. A cell that fails is first guessed to grow by a fixed step, and is
 * then given up. The guesses hold once a pass changes none of them.
 *
 * These passes leave out the last trip, which may handle a shorter rest. A final pass covers all trips. */
#include "ops/control/loop.h"

/* Cells can fall one at a time, so from these passes on the guesses are weakened wholesale. */
enum
{
  PASS_WITHOUT_ITEMS = 4,
  PASS_WITHOUT_DIMS,
  PASS_WITHOUT_RANKS,
};

typedef struct
{
  const DsLoop *loop;
  DsScope outside; /* for telling symbols of the body */
  DsScope pass;
  int n_passes;
  DsExpr trip;
  DsExpr most;   /* trips, or DS_UNKNOWN */
  DsExpr starts; /* whether there is a first trip, worked out before the body teaches anything */
  DsExpr trips;
  const DsValue **guesses;
  const DsValue **results; /* what the last pass gave, of carried and scan outputs */
  const DsTensor **blamed;
} Induction;

static DsExpr
at_trip (const Induction *induction, DsExpr e, DsExpr trip)
{
  return ds_is_int (e) || ds_is_unknown (e) ? e : ds_substitute (e, induction->trip, trip);
}

static DsExpr
confirm_cell (DsExpr guess, DsExpr result, DsCell cell, gpointer data)
{
  const Induction *induction = data;

  if (cell == DS_CELL_SHARED && !ds_scope_is_invariant (&induction->outside, guess))
    return DS_UNKNOWN;
  return ds_proves_equal (at_trip (induction, guess, ds_add (induction->trip, ds_int (1))), result)
             ? guess
             : DS_UNKNOWN;
}

static DsExpr
check_cell (DsExpr guess, DsExpr result, DsCell cell, gpointer data)
{
  const Induction *induction = data;
  DsExpr confirmed = confirm_cell (guess, result, cell, data);
  DsExpr step, growing;

  if (!ds_is_unknown (confirmed) || induction->n_passes > 1 || cell == DS_CELL_SHARED || !ds_is_whole (guess)
      || !ds_is_whole (result))
    return confirmed;
  step = ds_sub (result, guess);
  growing = ds_add (guess, ds_mul (induction->trip, step));
  return ds_scope_is_invariant (&induction->outside, step) && !ds_same (growing, guess) ? growing
                                                                                        : DS_UNKNOWN;
}

static DsExpr
forget_cell (DsExpr a, DsExpr b, DsCell cell, gpointer data)
{
  return DS_UNKNOWN;
}

static const DsValue *
weaken (const Induction *induction, const DsValue *guess, gboolean at_once)
{
  DsArena *arena = ds_rule_arena (induction->loop->rule);
  DsValue *typed;

  if (!at_once && induction->n_passes < PASS_WITHOUT_ITEMS)
    return guess;
  if (!at_once && induction->n_passes < PASS_WITHOUT_DIMS)
    return ds_value_without_contents (arena, guess);
  if (!at_once && induction->n_passes < PASS_WITHOUT_RANKS)
    return ds_value_merge (arena, guess, guess, forget_cell, NULL);
  if (guess->container)
    return &ds_value_unknown;
  typed = ds_arena_array (arena, DsValue, 1);
  *typed = (DsValue){ guess->kind, guess->elem, DS_UNRANKED };
  return typed;
}

/* TRUE if every guess held. */
static gboolean
check_guesses (Induction *induction)
{
  const DsLoop *loop = induction->loop;
  gboolean held = TRUE;

  for (int i = 0; i < loop->n_carried; i++)
    {
      const DsValue *result = ds_rule_result (loop->rule, loop->body, 1 + i);
      const DsValue *next =
          ds_value_merge (ds_rule_arena (loop->rule), induction->guesses[i], result, check_cell, induction);

      if (ds_value_same (next, induction->guesses[i]))
        continue;
      held = FALSE;
      induction->guesses[i] = weaken (induction, next, FALSE);
      if (!ds_rule_has_loss (loop->rule, induction->blamed[i]))
        induction->blamed[i] = loop->body->outputs[1 + i];
    }
  return held;
}

static DsExpr
single_item (DsRule *rule, const DsTensor *tensor)
{
  const DsValue *value = tensor ? ds_rule_tensor_value (rule, tensor) : &ds_value_unknown;

  return value->items && ds_shape_count_items (value->shape) == 1 && ds_is_whole (value->items[0])
             ? value->items[0]
             : DS_UNKNOWN;
}

/* If the loop goes on while `slack` is positive, and that shrinks by a fixed step: the trips after the first.
 */
static DsExpr
count_by_slack (const Induction *induction, DsExpr goes_on, DsExpr slack)
{
  DsExpr first = at_trip (induction, slack, ds_int (0));
  DsExpr step = ds_sub (slack, at_trip (induction, slack, ds_add (induction->trip, ds_int (1))));

  if (!ds_is_int (step) || step.constant <= 0 || !ds_scope_is_invariant (&induction->outside, first)
      || !ds_same (slack, ds_sub (first, ds_mul (induction->trip, step)))
      || !ds_same (goes_on, ds_lt (ds_int (0), slack)))
    return DS_UNKNOWN;
  return ds_max (ds_ceildiv (first, step), ds_int (0));
}

/* A while loop compares a counter with a bound somewhere in its body. */
static DsExpr
count_further_trips (const Induction *induction, DsExpr goes_on)
{
  const DsLoop *loop = induction->loop;

  for (guint i = 0; i < loop->body->n_nodes && !ds_is_unknown (goes_on); i++)
    {
      const DsNode *node = loop->body->nodes[i];
      DsExpr gap = node->n_inputs != 2 ? DS_UNKNOWN
                                       : ds_sub (single_item (loop->rule, node->inputs[1]),
                                                 single_item (loop->rule, node->inputs[0]));

      for (int form = 0; form < 4 && !ds_is_unknown (gap); form++)
        {
          DsExpr slack = ds_add (form & 1 ? ds_neg (gap) : gap, ds_int (form / 2));
          DsExpr count = count_by_slack (induction, goes_on, slack);

          if (!ds_is_unknown (count))
            return count;
        }
    }
  return DS_UNKNOWN;
}

/* Under the facts of the last pass, which hold if there is a trip at all. */
static DsExpr
count_trips (const Induction *induction)
{
  const DsLoop *loop = induction->loop;
  DsExpr goes_on = ds_loop_get_condition (loop);
  DsExpr trips;

  if (ds_proves (goes_on))
    return loop->limit;
  trips = ds_add (ds_is (goes_on, 0) ? ds_int (0) : count_further_trips (induction, goes_on), ds_int (1));
  if (!loop->has_limit || (ds_is_int (loop->limit) && loop->limit.constant >= G_MAXINT32))
    return trips;
  return ds_min (trips, loop->limit);
}

/* Whether the guesses hold after a trip that another follows. They do if there is no such trip. */
static gboolean
run_checking_pass (Induction *induction)
{
  const DsLoop *loop = induction->loop;
  DsRule *rule = loop->rule;

  if (!ds_rule_given (rule, ds_lt (ds_add (induction->trip, ds_int (1)), induction->most)))
    return TRUE;
  ds_loop_bind (loop, induction->trip, induction->guesses, induction->blamed);
  ds_run_body (rule, loop->body, induction->most);
  return ds_scope_failed (rule, &induction->pass) || !ds_rule_given (rule, ds_loop_get_condition (loop))
         || check_guesses (induction);
}

static void
settle_guesses (Induction *induction)
{
  DsRule *rule = induction->loop->rule;

  while (!ds_rule_is_over_budget (rule) && induction->n_passes <= PASS_WITHOUT_RANKS)
    {
      induction->n_passes++;
      induction->pass = ds_scope_enter (rule);
      if (run_checking_pass (induction))
        {
          ds_scope_leave (rule, &induction->pass);
          return;
        }
      ds_scope_discard (rule, &induction->pass);
    }
  for (int i = 0; i < induction->loop->n_carried; i++)
    induction->guesses[i] = weaken (induction, induction->guesses[i], TRUE);
}

/* Its scope stays open. Of the guesses, it keeps what also holds after the last trip. */
static void
run_final_pass (Induction *induction)
{
  const DsLoop *loop = induction->loop;
  DsRule *rule = loop->rule;

  induction->pass = ds_scope_enter (rule);
  ds_rule_given (rule, ds_lt (induction->trip, induction->most));
  ds_loop_bind (loop, induction->trip, induction->guesses, induction->blamed);
  ds_run_body (rule, loop->body, induction->most);
  for (int i = 0; i < loop->n_carried + loop->n_scanned; i++)
    {
      const DsValue *result = ds_rule_result (rule, loop->body, 1 + i);

      if (i < loop->n_carried && !ds_scope_failed (rule, &induction->pass))
        induction->guesses[i] =
            ds_value_merge (ds_rule_arena (rule), induction->guesses[i], result, confirm_cell, induction);
      induction->results[i] = ds_scope_keep_invariant (
          rule, i < loop->n_carried ? &induction->pass : &induction->outside, result);
    }
}

static DsExpr
after_all_trips (DsExpr e, gpointer data)
{
  const Induction *induction = data;

  return at_trip (induction, e, induction->trips);
}

static DsExpr
on_last_trip (DsExpr e, gpointer data)
{
  const Induction *induction = data;

  return at_trip (induction, e, ds_sub (induction->trips, ds_int (1)));
}

static DsExpr
prefer_known (DsExpr a, DsExpr b, DsCell cell, gpointer data)
{
  return ds_is_unknown (a) ? b : a;
}

static DsExpr
keep_if_same (DsExpr a, DsExpr b, DsCell cell, gpointer data)
{
  return ds_same (a, b) ? a : DS_UNKNOWN;
}

static const DsValue *
with_pieces (DsArena *arena, const DsValue *sequence, const DsPieces *pieces)
{
  DsValue *copy = ds_arena_copy (arena, sequence, sizeof *sequence);
  DsContainer *container = ds_arena_copy (arena, sequence->container, sizeof *container);

  container->pieces = pieces;
  copy->container = container;
  return copy;
}

/* The guess at the end, completed by what the last trip gives or, with no trip, by the initial value. */
static const DsValue *
find_final (Induction *induction, int index)
{
  DsRule *rule = induction->loop->rule;
  DsArena *arena = ds_rule_arena (rule);
  const DsValue *initial = ds_rule_input (rule, DS_LOOP_FIRST_CARRIED + index);
  const DsValue *guess = ds_value_map (arena, induction->guesses[index], after_all_trips, induction);
  DsExpr *makes_trip = ds_arena_array (arena, DsExpr, 1);
  const DsValue *last = ds_value_map (arena, induction->results[index], on_last_trip, induction);

  if (guess->container && last->container && last->container->pieces && initial->container
      && ds_is (initial->container->length, 0))
    return with_pieces (arena, guess, last->container->pieces);

  *makes_trip = ds_le (ds_int (1), induction->trips);
  if (ds_symbol_kinds (*makes_trip) > DS_SYMBOL_INPUT && !ds_proves (*makes_trip))
    last = ds_value_merge (arena, last, initial, keep_if_same, NULL);
  else
    last = ds_rule_choose (rule, makes_trip, last, initial);
  if (guess->kind != last->kind || ds_value_innermost (guess)->shape.rank < 0)
    return guess->container && guess->kind == last->kind ? guess : last;
  if (ds_value_innermost (guess)->shape.rank != ds_value_innermost (last)->shape.rank
      || (guess->items && !last->items))
    return guess;
  return ds_value_merge (arena, guess, last, prefer_known, NULL);
}

static DsExpr
new_trip_count (const Induction *induction)
{
  const DsLoop *loop = induction->loop;
  DsExpr trips = ds_rule_data_dim (loop->rule, induction->most);

  if (ds_proves (loop->starts) && (!loop->has_limit || ds_proves (ds_le (ds_int (1), loop->limit))))
    ds_rule_given (loop->rule, ds_le (ds_int (1), trips));
  return trips;
}

static void
conclude (Induction *induction)
{
  const DsLoop *loop = induction->loop;
  DsRule *rule = loop->rule;
  gboolean failed = ds_scope_failed (rule, &induction->pass);
  DsExpr trips = failed ? DS_UNKNOWN : count_trips (induction);

  induction->pass.n_symbols = induction->outside.n_symbols;
  ds_leave_body (rule, &induction->pass, loop->body, induction->starts);

  /* The count was worked out for a loop that makes a trip. */
  if (loop->has_limit && !ds_same (trips, loop->limit))
    trips = ds_select (ds_le (ds_int (1), loop->limit), trips, ds_int (0));
  trips = ds_is (induction->most, 0) ? induction->most : ds_select (loop->starts, trips, ds_int (0));
  induction->trips = ds_is_unknown (trips) ? new_trip_count (induction) : trips;

  for (int i = 0; i < loop->n_carried; i++)
    ds_rule_output_from (rule, i, find_final (induction, i), induction->blamed[i],
                         loop->body->outputs[1 + i]);
  ds_loop_output_scanned (loop, induction->results + loop->n_carried, induction->trips);
  if (failed && ds_proves (ds_le (ds_int (1), induction->trips)))
    ds_rule_blame_failure (rule, loop->body);
}

void
ds_loop_generalize (const DsLoop *loop)
{
  DsRule *rule = loop->rule;
  int n_outputs = loop->n_carried + loop->n_scanned;
  g_autofree const DsValue **guesses = g_new0 (const DsValue *, loop->n_carried + 1);
  g_autofree const DsValue **results = g_new0 (const DsValue *, n_outputs + 1);
  g_autofree const DsTensor **blamed = g_new0 (const DsTensor *, loop->n_carried + 1);
  Induction induction = { loop, ds_scope_enter (rule), .guesses = guesses, results, blamed };

  induction.most = ds_is (loop->starts, 0) ? ds_int (0) : loop->limit;
  induction.starts = ds_and (loop->starts, loop->has_limit ? ds_le (ds_int (1), loop->limit) : ds_int (1));
  induction.trip = ds_rule_varying_dim (rule, "trip");
  for (int i = 0; i < loop->n_carried; i++)
    {
      guesses[i] = ds_rule_input (rule, DS_LOOP_FIRST_CARRIED + i);
      blamed[i] = ds_rule_node (rule)->inputs[DS_LOOP_FIRST_CARRIED + i];
    }
  settle_guesses (&induction);
  run_final_pass (&induction);
  conclude (&induction);
}
