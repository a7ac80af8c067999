/* The record of facts, and the trail that takes them back. */
#include "expr/terms.h"

void
ds_cell_set (DsAlgebra *algebra, DsCell *cell, DsCell value)
{
  DsTrailEntry entry = { cell, *cell, algebra->epoch };

  g_array_append_val (algebra->trail, entry);
  *cell = value;
  algebra->epoch = ++algebra->last_epoch;
}

void
ds_cell_push (DsAlgebra *algebra, DsCell *list, DsFact fact, DsFactKind kind)
{
  DsFactLink link = { list->list, fact, kind, algebra->trail->len };

  ds_cell_set (algebra, list, (DsCell){ .list = ds_arena_copy (algebra->arena, &link, sizeof link) });
}

/* With a symbol of its own in each layer, a model has a relation for each, and all of them share the batch or
 * the length. So a supposition, of which each layer makes many, keeps to the symbols that it is about. */
DsRelations
ds_relations_about (const DsAlgebra *algebra, guint64 symbols, const DsTerms *question)
{
  DsFocus focus = question != NULL ? ds_focus_add ((DsFocus){ 0 }, &question->traits)
                                   : (DsFocus){ G_MAXUINT64, G_MAXUINT64 };

  if (algebra->focus.symbols != 0)
    return (DsRelations){ algebra->relations.list, symbols, algebra->focus };
  return (DsRelations){ algebra->relations.list, symbols, focus, .detours_left = DS_MAX_DETOURS };
}

const DsFact *
ds_relations_next (DsRelations *relations)
{
  while (relations->link != NULL && relations->n_seen++ < DS_MAX_RELATIONS)
    {
      const DsFact *fact = &relations->link->fact;
      const DsTraits *traits = &fact->condition.terms->traits;

      relations->link = relations->link->previous;
      if ((traits->symbols & relations->symbols) == 0)
        continue;
      if (ds_focus_covers (relations->focus, traits))
        return fact;
      if (relations->detours_left > 0)
        {
          relations->detours_left--;
          return fact;
        }
    }
  return NULL;
}

guint
ds_facts_mark (DsAlgebra *algebra)
{
  return algebra->trail->len;
}

/* The epoch comes back too, and with it whatever was worked out before the mark. */
void
ds_facts_undo (DsAlgebra *algebra, guint mark)
{
  if (mark >= algebra->trail->len)
    return;
  for (guint i = algebra->trail->len; i-- > mark;)
    {
      const DsTrailEntry *entry = &g_array_index (algebra->trail, DsTrailEntry, i);

      *entry->cell = entry->saved;
      algebra->epoch = entry->epoch;
    }
  g_array_set_size (algebra->trail, mark);
}

guint
ds_facts_epoch (const DsAlgebra *algebra)
{
  return algebra->epoch;
}

gboolean
ds_facts_add (DsAlgebra *algebra, DsExpr condition, DsFactKind kind, gconstpointer origin)
{
  guint mark = ds_facts_mark (algebra);

  condition = ds_truth (ds_simplify (condition));
  if (!ds_is_symbolic (condition))
    return !ds_is (condition, 0);
  if (!ds_learn (algebra, condition))
    {
      ds_facts_undo (algebra, mark);
      return FALSE;
    }
  if (kind != DS_FACT_GIVEN && ds_facts_mark (algebra) != mark)
    ds_cell_push (algebra, &algebra->stated, (DsFact){ condition, origin }, kind);
  return TRUE;
}

DsExpr
ds_facts_take_back (DsAlgebra *algebra, guint mark, guint n_symbols)
{
  const DsFactLink *link = algebra->stated.list;
  DsExpr all = ds_int (1);

  ds_facts_undo (algebra, mark);
  for (; link != NULL && link->position >= mark; link = link->previous)
    {
      guint count;
      const guint *symbols = ds_symbols_in (link->fact.condition, &count);
      DsExpr more;

      if (link->kind != DS_FACT_REQUIRED || symbols[count - 1] >= n_symbols)
        continue;
      more = ds_and (link->fact.condition, all);
      if (!ds_is_unknown (more))
        all = more;
    }
  return all;
}

void
ds_facts_keep_older (DsAlgebra *algebra, guint mark, guint n_symbols)
{
  g_autoptr (GPtrArray) links = g_ptr_array_new ();

  for (const DsFactLink *link = algebra->stated.list; link != NULL && link->position >= mark;
       link = link->previous)
    g_ptr_array_add (links, (gpointer) link);
  ds_facts_undo (algebra, mark);
  for (guint i = links->len; i-- > 0;)
    {
      const DsFactLink *link = links->pdata[i];
      guint count;
      const guint *symbols = ds_symbols_in (link->fact.condition, &count);

      if (symbols[count - 1] < n_symbols)
        ds_facts_add (algebra, link->fact.condition, link->kind, link->fact.origin);
    }
}

DsExpr
ds_simplify_given (DsExpr e, DsExpr condition)
{
  DsAlgebra *algebra;
  guint mark;

  if (!ds_is_symbolic (condition))
    return ds_is (condition, 0) ? DS_UNKNOWN : e;
  algebra = condition.terms->algebra;
  mark = ds_facts_mark (algebra);
  DsFocus focus = algebra->focus;

  algebra->focus = ds_focus_add (focus, &condition.terms->traits);
  if (e.terms != NULL)
    algebra->focus = ds_focus_add (algebra->focus, &e.terms->traits);
  algebra->suppositions++;
  e = ds_learn (algebra, condition) ? ds_simplify (e) : DS_UNKNOWN;
  algebra->focus = focus;
  algebra->suppositions--;
  ds_facts_undo (algebra, mark);
  return e;
}
