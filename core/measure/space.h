/* The inside of a size space. A point is a size for each symbol by its number in the algebra, or -1. Hold the
 * lock of the space's analysis around every call. */
#pragma once

#include "infer/state.h"

/* Sizes are taken to fit int32, so a dim that can be this large has no bound. */
#define DS_FARTHEST_SIZE G_MAXINT32

typedef struct
{
  DsExpr part; /* of the condition, which may join several with "and" */
  const DsCondition *condition;
  gboolean is_assumed;
} DsConstraint;

typedef struct
{
  const DsSymbol *symbol;
  int number;             /* -1 if it is pinned */
  GPtrArray *constraints; /* those that hold it */
} DsInputDim;

struct DsSizeSpace
{
  gatomicrefcount refs;
  DsAnalysis *analysis;
  DsAnalysis *pinned;  /* what an unpinned `analysis` borrows its premises from */
  GArray *constraints; /* requirements first */
  GArray *dims;
  GHashTable *dims_by_name;
  guint n_numbers;
  DsInputDim **dims_by_number; /* NULL for other symbols */
};

/* space.c */
gint64 *ds_point_new (const DsSizeSpace *space, const DsSizes *sizes);
void ds_point_store (const DsSizeSpace *space, const gint64 *point, DsSizes *sizes);
gboolean ds_point_covers (const gint64 *point, DsExpr e); /* each symbol of `e` has a size */
gboolean ds_point_breaks (const gint64 *point, const DsConstraint *constraint);
const DsConstraint *ds_point_find_broken (const DsSizeSpace *space, const gint64 *point);

/* line.c: the sizes of one dim, while the others stay where `point` has them. */
typedef struct
{
  gint64 *point;
  guint number;
  GPtrArray *constraints;
  gint64 least, most; /* no size lies outside */
  GArray *turns;      /* ascending */
  gint64 period;
} DsSizeLine;

/* Of `only` that constraint, unless it is NULL. */
void ds_size_line_init (DsSizeLine *line, const DsInputDim *dim, gint64 *point, const DsConstraint *only);
void ds_size_line_clear (DsSizeLine *line);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (DsSizeLine, ds_size_line_clear)

/* The first accepted size from `start` on, or -1. */
gint64 ds_size_line_search (const DsSizeLine *line, gint64 start, int direction);

/* nearest.c: moves the dims that have no size in `held`, which may be NULL, until all are accepted. */
gboolean ds_point_repair (const DsSizeSpace *space, gint64 *point, const gint64 *held, gboolean goes_up);
