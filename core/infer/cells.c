/* Rebuilds values cell by cell: one value through a map, or two through a merge. */
#include "infer/value.h"

typedef struct
{
  DsArena *arena;
  DsCellMap map;
  gpointer data;
} Mapper;

typedef struct
{
  DsArena *arena;
  DsCellMerge merge;
  gpointer data;
} Merger;

static const DsValue *map_value (const Mapper *mapper, const DsValue *old);
static const DsValue *merge_values (const Merger *merger, const DsValue *a, const DsValue *b,
                                    gboolean shared);

static gboolean
map_cell (const Mapper *mapper, DsExpr *cell)
{
  DsExpr old = *cell;

  if (ds_is_int (old) || ds_is_unknown (old))
    return FALSE;
  *cell = mapper->map (old, mapper->data);
  return !ds_same (*cell, old);
}

/* Copies the array only if a cell changes. */
static DsExpr *
map_cells (const Mapper *mapper, const DsExpr *cells, int count)
{
  DsExpr *copy = NULL;

  for (int i = 0; i < count; i++)
    {
      DsExpr cell = cells[i];

      if (!map_cell (mapper, &cell))
        continue;
      if (!copy)
        copy = ds_arena_copy (mapper->arena, cells, count * sizeof (DsExpr));
      copy[i] = cell;
    }
  return copy ? copy : (DsExpr *) cells;
}

static const DsExtremes *
map_extremes (const Mapper *mapper, const DsExtremes *old)
{
  DsExtremes extremes = *old;
  gboolean changed = map_cell (mapper, &extremes.least);

  if (!map_cell (mapper, &extremes.most) && !changed)
    return old;
  if (ds_is_unknown (extremes.least) || ds_is_unknown (extremes.most))
    return NULL;
  return ds_arena_copy (mapper->arena, &extremes, sizeof extremes);
}

static const DsPieces *
map_pieces (const Mapper *mapper, const DsPieces *old)
{
  DsPieces pieces = *old;

  pieces.whole.dims = map_cells (mapper, old->whole.dims, old->whole.rank);
  if (!map_cell (mapper, &pieces.chunk) && pieces.whole.dims == old->whole.dims)
    return old;
  return ds_is_unknown (pieces.chunk) ? NULL : ds_arena_copy (mapper->arena, &pieces, sizeof pieces);
}

static const DsValue *const *
map_members (const Mapper *mapper, const DsValue *const *members, gint64 count)
{
  const DsValue **copy = NULL;

  for (gint64 i = 0; i < count; i++)
    {
      const DsValue *member = map_value (mapper, members[i]);

      if (member == members[i])
        continue;
      if (!copy)
        copy = ds_arena_copy (mapper->arena, members, count * sizeof (gpointer));
      copy[i] = member;
    }
  return copy ? copy : members;
}

static const DsContainer *
map_container (const Mapper *mapper, const DsContainer *old)
{
  DsContainer container = *old;

  if (old->element)
    container.element = map_value (mapper, old->element);
  if (old->members)
    container.members = map_members (mapper, old->members, old->length.constant);
  if (old->pieces)
    container.pieces = map_pieces (mapper, old->pieces);
  if (!map_cell (mapper, &container.length) && container.element == old->element
      && container.members == old->members && container.pieces == old->pieces)
    return old;
  return ds_arena_copy (mapper->arena, &container, sizeof container);
}

static const DsValue *
map_value (const Mapper *mapper, const DsValue *old)
{
  DsValue value = *old;

  value.choice = NULL;
  value.shape.dims = map_cells (mapper, old->shape.dims, old->shape.rank);
  if (old->items)
    value.items = map_cells (mapper, old->items, ds_shape_count_items (old->shape));
  if (old->extremes)
    value.extremes = map_extremes (mapper, old->extremes);
  if (old->container)
    value.container = map_container (mapper, old->container);
  if (!old->choice && value.shape.dims == old->shape.dims && value.items == old->items
      && value.extremes == old->extremes && value.container == old->container)
    return old;
  return ds_arena_copy (mapper->arena, &value, sizeof value);
}

const DsValue *
ds_value_map (DsArena *arena, const DsValue *value, DsCellMap map, gpointer data)
{
  return map_value (&(Mapper){ arena, map, data }, value);
}

static DsExpr
simplify_cell (DsExpr e, gpointer data)
{
  return ds_simplify (e);
}

const DsValue *
ds_value_simplify (DsArena *arena, const DsValue *value)
{
  return ds_value_map (arena, value, simplify_cell, NULL);
}

const DsValue *
ds_value_without_contents (DsArena *arena, const DsValue *value)
{
  DsValue *copy;

  if (!value->items && !value->extremes && !value->choice)
    return value;
  copy = ds_arena_copy (arena, value, sizeof *value);
  copy->items = NULL;
  copy->extremes = NULL;
  copy->choice = NULL;
  return copy;
}

static DsExpr *
merge_cells (const Merger *merger, const DsExpr *a, const DsExpr *b, int count, DsCell cell)
{
  DsExpr *merged = ds_arena_array (merger->arena, DsExpr, MAX (count, 1));

  for (int i = 0; i < count; i++)
    merged[i] = merger->merge (a[i], b[i], cell, merger->data);
  return merged;
}

/* An empty container has no say in what the elements share. */
static const DsValue *
merge_elements (const Merger *merger, const DsContainer *a, const DsContainer *b)
{
  const DsValue *first = ds_is (a->length, 0) && b->element ? b->element : a->element;
  const DsValue *second = ds_is (b->length, 0) ? first : b->element;

  if (ds_is (b->length, 0) && !ds_is (a->length, 0))
    first = second = a->element;
  return first && second ? merge_values (merger, first, second, TRUE) : NULL;
}

static const DsContainer *
merge_containers (const Merger *merger, const DsContainer *a, const DsContainer *b, gboolean shared)
{
  DsContainer *merged = ds_arena_array (merger->arena, DsContainer, 1);

  merged->length = merger->merge (a->length, b->length, shared ? DS_CELL_SHARED : DS_CELL_SIZE, merger->data);
  merged->element = merge_elements (merger, a, b);
  merged->pieces = a->pieces == b->pieces ? a->pieces : NULL;
  if (a->members && b->members && ds_same (a->length, b->length) && ds_same (a->length, merged->length))
    {
      const DsValue **members = ds_arena_array (merger->arena, const DsValue *, a->length.constant + 1);

      for (gint64 i = 0; i < a->length.constant; i++)
        members[i] = merge_values (merger, a->members[i], b->members[i], shared);
      merged->members = members;
    }
  return merged;
}

static gboolean
same_static_shapes (DsShape a, DsShape b)
{
  for (int i = 0; i < a.rank; i++)
    if (!ds_is_int (a.dims[i]) || !ds_same (a.dims[i], b.dims[i]))
      return FALSE;
  return TRUE;
}

static const DsValue *
merge_values (const Merger *merger, const DsValue *a, const DsValue *b, gboolean shared)
{
  DsValue *merged;

  if (a->kind != b->kind)
    return &ds_value_unknown;
  merged = ds_arena_copy (merger->arena, &ds_value_unknown, sizeof *merged);
  merged->kind = a->kind;
  merged->elem = a->elem == b->elem ? a->elem : DS_ELEM_UNKNOWN;
  if (a->container && b->container)
    merged->container = merge_containers (merger, a->container, b->container, shared);
  if (a->shape.rank < 0 || a->shape.rank != b->shape.rank)
    return merged;

  merged->shape.rank = a->shape.rank;
  merged->shape.dims = merge_cells (merger, a->shape.dims, b->shape.dims, a->shape.rank,
                                    shared ? DS_CELL_SHARED : DS_CELL_SIZE);
  if (a->items && b->items && same_static_shapes (a->shape, b->shape)
      && same_static_shapes (a->shape, merged->shape))
    merged->items = merge_cells (merger, a->items, b->items, ds_shape_count_items (a->shape),
                                 shared ? DS_CELL_SHARED : DS_CELL_ITEM);
  merged->extremes = a->extremes == b->extremes ? a->extremes : NULL;
  return merged;
}

const DsValue *
ds_value_merge (DsArena *arena, const DsValue *a, const DsValue *b, DsCellMerge merge, gpointer data)
{
  return merge_values (&(Merger){ arena, merge, data }, a, b, FALSE);
}

static DsExpr
keep_if_equal (DsExpr a, DsExpr b, DsCell cell, gpointer data)
{
  return ds_same (a, b) || ds_proves_equal (a, b) ? a : DS_UNKNOWN;
}

const DsValue *
ds_value_join (DsArena *arena, const DsValue *a, const DsValue *b)
{
  return a == b ? a : ds_value_merge (arena, a, b, keep_if_equal, NULL);
}
