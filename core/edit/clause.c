/* The accessors of clauses. */
#include "edit/syntax.h"

const char *
ds_clause_get_target (const DsClause *clause)
{
  g_return_val_if_fail (clause != NULL, NULL);
  return clause->target;
}

int
ds_clause_get_axis (const DsClause *clause)
{
  g_return_val_if_fail (clause != NULL, 0);
  return clause->axis;
}

gint64
ds_clause_get_size (const DsClause *clause)
{
  g_return_val_if_fail (clause != NULL, -1);
  return clause->dim.size;
}

const char *
ds_clause_get_name (const DsClause *clause)
{
  g_return_val_if_fail (clause != NULL, NULL);
  return clause->dim.name;
}

int
ds_clause_get_rank (const DsClause *clause)
{
  g_return_val_if_fail (clause != NULL, -1);
  return clause->type.rank;
}

const char *
ds_clause_get_dim (const DsClause *clause, int axis, gint64 *size)
{
  g_return_val_if_fail (clause != NULL && axis >= 0 && axis < clause->type.rank, NULL);

  if (size != NULL)
    *size = clause->type.dims[axis].size;
  return clause->type.dims[axis].name;
}
