/* One row for each kind of edit. */
#include "edit/kinds.h"

#include "base/nearest.h"
#include "edit/surgery/surgery.h"

static gboolean
freeze_defaults (DsDraft *draft, const DsClause *clause, GError **error)
{
  draft->premises->freeze_defaults = TRUE;
  return TRUE;
}

static gboolean
assume (DsDraft *draft, const DsClause *clause, GError **error)
{
  g_ptr_array_add (draft->premises->assumptions, g_strdup (clause->text));
  return TRUE;
}

static gboolean
decide (DsDraft *draft, const DsClause *clause, GError **error)
{
  DsStatedChoice choice = g_str_equal (clause->dim.name, "follow") ? DS_STATED_FOLLOW : DS_STATED_KEEP;

  g_hash_table_insert (draft->premises->choices, (gpointer) clause->target, GINT_TO_POINTER (choice));
  return TRUE;
}

const DsEditRow ds_edit_rows[] = {
  [DS_EDIT_SET] = {
    "set", DS_SYNTAX_DIM, "seq=128",
    /* Translators: in this and its like, %s is an edit such as "seq=128". */
    .label = N_ ("Set %s"),
    .summary = N_ ("Pin or rename a symbol everywhere"),
    .invitation = N_ ("Set the Symbol…"),
    .title = N_ ("Set a Symbol"),
    .hint = N_ ("Give it a size or another name."),
    .state = ds_apply_set,
    .bearing = DS_BEARS_ON_PINNED,
  },
  [DS_EDIT_SHAPE] = {
    "shape", DS_SYNTAX_SHAPE, "image:1x3xHxW",
    .label = N_ ("Set shape %s"),
    .summary = N_ ("Give inputs their shapes"),
    .invitation = N_ ("Set the Shape…"),
    .title = N_ ("Set the Shape"),
    .hint = N_ ("Give each dim a size or a name."),
    .state = ds_apply_shape,
    .bearing = DS_BEARS_ON_PINNED,
  },
  [DS_EDIT_VALUE] = {
    "value", DS_SYNTAX_LITERAL, "size=[224,224]",
    .label = N_ ("Set value %s"),
    .summary = N_ ("Turn a small input into a constant"),
    .invitation = N_ ("Give It a Value…"),
    .title = N_ ("Give It a Value"),
    .hint = N_ ("The input becomes a constant, such as true, 3 or [224, 224]."),
    .state = ds_apply_value,
  },
  [DS_EDIT_FREEZE_DEFAULTS] = {
    "freeze-defaults", DS_SYNTAX_NONE,
    .label = N_ ("Treat defaults as constants"),
    .summary = N_ ("Treat inputs that have a default as constants"),
    .invitation = N_ ("Treat defaults as constants"),
    .title = N_ ("Treat defaults as constants"),
    .state = freeze_defaults,
  },
  [DS_EDIT_DYNAMIC] = {
    "dynamic", DS_SYNTAX_AXIS_NAME, "image:0=batch",
    .label = N_ ("Make dynamic %s"),
    .summary = N_ ("Make a fixed input axis dynamic"),
    .invitation = N_ ("Make It Dynamic…"),
    .title = N_ ("Make an Axis Dynamic"),
    .hint = N_ ("Give the axis a name."),
    .state = ds_apply_dynamic,
    .pass = &ds_dynamic_pass,
  },
  [DS_EDIT_NAME] = {
    "name", DS_SYNTAX_AXIS_DIM, "boxes:1=count",
    .label = N_ ("Name %s"),
    .summary = N_ ("Name an axis of any tensor"),
    .invitation = N_ ("Name the Dim…"),
    .title = N_ ("Name a Dim"),
    .hint = N_ ("Give the axis a name."),
    .state = ds_apply_name,
  },
  [DS_EDIT_DECLARE] = {
    "declare", DS_SYNTAX_TYPE, "pooled=float[batch,4]",
    .label = N_ ("Declare %s"),
    .summary = N_ ("State a type that no rule can know"),
    .invitation = N_ ("Declare the Type…"),
    .title = N_ ("Declare the Type"),
    .hint = N_ ("State the element type and the dims, such as float[batch, 4]."),
    .state = ds_apply_declare,
  },
  [DS_EDIT_ASSUME] = {
    "assume", DS_SYNTAX_CONDITION, "'seq <= 512'",
    .label = N_ ("Assume %s"),
    .summary = N_ ("State a fact about the symbols"),
    .invitation = N_ ("State an Assumption…"),
    .title = N_ ("State an Assumption"),
    .hint = N_ ("State a fact about the symbols, such as total == past + seq."),
    .state = assume,
    .bearing = DS_BEARS_ON_PINNED,
  },
  [DS_EDIT_DECIDE] = {
    "decide", DS_SYNTAX_CHOICE, "ID=follow",
    .label = N_ ("Decide %s"),
    .summary = N_ ("Settle a decision of --dynamic: follow or keep"),
    .invitation = N_ ("Decide…"),
    .title = N_ ("Settle a Decision"),
    .hint = N_ ("Say whether it follows the axis, or is kept."),
    .state = decide,
    .bearing = DS_BEARS_ON_ALL,
  },
  [DS_EDIT_FROM] = {
    "from", DS_SYNTAX_NAME, "features",
    .label = N_ ("Start at %s"),
    .summary = N_ ("Cut the model, with this tensor as an input"),
    .invitation = N_ ("Start the Model Here…"),
    .title = N_ ("Start the Model at a Tensor"),
    .hint = N_ ("It becomes an input, and what only led to it goes."),
    .state = ds_check_main_tensor,
    .pass = &ds_cut_pass,
  },
  [DS_EDIT_TO] = {
    "to", DS_SYNTAX_NAME, "boxes,scores",
    .label = N_ ("End at %s"),
    .summary = N_ ("Cut the model, with only these tensors as outputs"),
    .invitation = N_ ("End the Model Here…"),
    .title = N_ ("End the Model at a Tensor"),
    .hint = N_ ("These become the only outputs, and what they do not need goes."),
    .state = ds_check_main_tensor,
    .pass = &ds_cut_pass,
    .is_gathered = TRUE,
  },
  [DS_EDIT_ADD_OUTPUT] = {
    "add-output", DS_SYNTAX_NAME, "hidden",
    .label = N_ ("Add the output %s"),
    .summary = N_ ("Make a tensor an output as well"),
    .invitation = N_ ("Add as an Output"),
    .title = N_ ("Add an Output"),
    .hint = N_ ("The tensor becomes an output, after the others."),
    .state = ds_check_main_tensor,
    .pass = &ds_add_output_pass,
  },
  [DS_EDIT_RENAME] = {
    "rename", DS_SYNTAX_NEW_NAME, "input.1=image",
    .label = N_ ("Rename %s"),
    .summary = N_ ("Rename a tensor, such as an input or an output"),
    .invitation = N_ ("Rename…"),
    .title = N_ ("Rename a Tensor"),
    .hint = N_ ("Give it a name that no other tensor has."),
    .pass = &ds_rename_pass,
  },
  [DS_EDIT_BYPASS] = {
    "bypass", DS_SYNTAX_NAME, "/head/Dropout",
    .label = N_ ("Bypass %s"),
    .summary = N_ ("Remove a node that keeps the type and the shape"),
    .invitation = N_ ("Bypass the Node"),
    .title = N_ ("Bypass a Node"),
    .hint = N_ ("What read its output then reads its first input."),
    .pass = &ds_bypass_pass,
  },
};

guint
ds_edit_count_kinds (void)
{
  return G_N_ELEMENTS (ds_edit_rows);
}

const char *
ds_edit_kind_get_flag (DsEditKind kind)
{
  g_return_val_if_fail ((guint) kind < ds_edit_count_kinds (), NULL);
  return ds_edit_rows[kind].flag;
}

gboolean
ds_edit_kind_from_flag (const char *flag, DsEditKind *kind, GError **error)
{
  g_return_val_if_fail (flag != NULL && kind != NULL, FALSE);

  DsNearest nearest = { flag };

  for (*kind = 0; *kind < ds_edit_count_kinds (); (*kind)++)
    {
      if (g_ascii_strcasecmp (flag + strspn (flag, "-"), ds_edit_rows[*kind].flag) == 0)
        return TRUE;
      ds_nearest_offer (&nearest, ds_edit_rows[*kind].flag);
    }
  return ds_bad_edit (error, _ ("“%s” is not a kind of edit. Did you mean “%s”?"), flag, nearest.best);
}

const char *
ds_edit_kind_get_text (DsEditKind kind, DsEditText which)
{
  g_return_val_if_fail ((guint) kind < ds_edit_count_kinds () && (guint) which <= DS_EDIT_TEXT_HINT, NULL);

  const DsEditRow *row = &ds_edit_rows[kind];
  const char *texts[] = { row->example, row->summary, row->invitation, row->title, row->hint };

  return which == DS_EDIT_TEXT_EXAMPLE || texts[which] == NULL ? texts[which] : _ (texts[which]);
}

char *
ds_edit_kind_format_label (DsEditKind kind, const char *text)
{
  g_return_val_if_fail ((guint) kind < ds_edit_count_kinds () && text != NULL, NULL);

  g_auto (GStrv) pieces = g_strsplit (_ (ds_edit_rows[kind].label), "%s", 2);

  return g_strjoinv (text, pieces);
}
