/* The geometry of one view of a graph, which flows downwards.
 *
 * Boxes stand in ranks. Under each box hang its outlets, the labels of the tensors that it gives. An edge
 * crosses each gap between ranks as a link, and each rank on its way as a lane, which takes up room as a box
 * does. So no edge can run through a box, whoever chooses the order within a rank.
 *
 * Every y is known as soon as the scene is made. The x's come later, for one band of ranks at a time and in
 * any order, and never change. */
#pragma once

#include "metrics.h"
#include "repeats.h"

#define DS_TITLE_HEIGHT 28.0
#define DS_LINE_HEIGHT 16.0
#define DS_BOX_PADDING 10.0
#define DS_LINE_SPACING 8.0 /* between the name and the value */
#define DS_LABEL_HEIGHT 18.0
#define DS_NOTE_HEIGHT 14.0 /* under a label, in the gap between ranks */
#define DS_LABEL_PADDING 5.0
#define DS_SLOT_SPACING 18.0
#define DS_ARROW_LENGTH 6.0

typedef struct
{
  guint first, count;
} DsSpan;

typedef struct
{
  double x, y, width, height;
} DsRect;

typedef enum
{
  DS_BOX_NODE,
  DS_BOX_GROUP,
  DS_BOX_INPUT,     /* one input, or several that are alike */
  DS_BOX_OUTPUT,    /* likewise */
  DS_BOX_ELSEWHERE, /* a tensor of an outer graph, or of a node that is left out */
  DS_BOX_STUB_FROM, /* the lower end of an edge that is too long to draw */
  DS_BOX_STUB_TO,   /* its upper end */
} DsBoxKind;

typedef enum
{
  DS_LINE_NOTE,
  DS_LINE_STORED,   /* a weight or a constant */
  DS_LINE_FOLDED,   /* the value of folded shape arithmetic */
  DS_LINE_SUBGRAPH, /* a way in */
} DsLineKind;

typedef struct
{
  DsLineKind kind;
  const char *name;
  const char *value; /* or NULL if it is the tensor's, which an edit may change */
  const DsTensor *tensor;
  const DsGraph *graph;
} DsLine;

typedef struct
{
  DsBoxKind kind;
  const DsNode *node;
  const DsGroup *group;
  DsSpan tensors;  /* that a box without a node or a group stands for */
  guint other_end; /* the box that a stub leads to */
  const char *title;
  DsSpan lines;
  DsSpan outlets;
  guint rank;
  guint slot;
  DsRect area;
} DsBox;

typedef struct
{
  guint box;
  DsSpan tensors;
  double root_x; /* where it leaves the box */
  double x, y;   /* the middle of the label's top */
  double width;  /* reserved for the label */
  double room;   /* what the label may grow to without covering anything */
} DsOutlet;

typedef struct
{
  guint outlet, box;
} DsEdge;

typedef struct
{
  guint box;    /* or DS_NONE for a lane */
  guint outlet; /* of a lane */
  guint rank;
  double x, width;             /* x is the middle */
  guint n_arriving, n_leaving; /* links */
} DsSlot;

typedef struct
{
  guint outlet;
  guint from, to; /* slots in consecutive ranks */
  guint weight;   /* how much it matters that the link is straight */
  double from_x, to_x;
} DsLink;

typedef struct
{
  double y, height;
  double left, right;
  DsSpan slots;
  DsSpan links; /* to the next rank */
  gboolean placed;
} DsRank;

typedef struct
{
  DsSpan ranks, slots;
} DsBand;

typedef struct
{
  DsOutline *outline;
  DsNodeState *states;     /* by position in the outline */
  guint *box_of_position;  /* the box that shows or holds the node, or DS_NONE */
  guint *outlet_of_tensor; /* by tensor id, or DS_NONE */
  GPtrArray *tensors;      /* what the spans of tensors point into */
  GPtrArray *steppings;    /* DsStepping */
  GStringChunk *strings;
  GArray *boxes, *lines, *outlets, *edges, *slots, *links, *ranks, *bands;
  guint n_placed; /* bands */
  DsRect bounds;  /* as wide as the bands placed so far */
} DsScene;

#define ds_scene_box(scene, i) (&g_array_index ((scene)->boxes, DsBox, i))
#define ds_scene_line(scene, i) (&g_array_index ((scene)->lines, DsLine, i))
#define ds_scene_outlet(scene, i) (&g_array_index ((scene)->outlets, DsOutlet, i))
#define ds_scene_edge(scene, i) (&g_array_index ((scene)->edges, DsEdge, i))
#define ds_scene_slot(scene, i) (&g_array_index ((scene)->slots, DsSlot, i))
#define ds_scene_link(scene, i) (&g_array_index ((scene)->links, DsLink, i))
#define ds_scene_rank(scene, i) (&g_array_index ((scene)->ranks, DsRank, i))
#define ds_scene_band(scene, i) (&g_array_index ((scene)->bands, DsBand, i))

static inline guint
ds_span_end (DsSpan span)
{
  return span.first + span.count;
}

/* `centre` is the node that the view takes a part of the graph around, if it does. */
DsScene *ds_scene_new (DsOutline *outline, const DsAnalysis *analysis, const DsView *view,
                       const DsNode *centre, const DsMetrics *metrics);
DsScene *ds_scene_ref (DsScene *scene);
void ds_scene_unref (DsScene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsScene, ds_scene_unref)

const DsTensor *const *ds_scene_get_tensors (const DsScene *scene, DsSpan span);

/* The box that shows or holds the node or, if it is folded, the box that it is folded into. Or DS_NONE. */
guint ds_scene_find_node (const DsScene *scene, const DsNode *node);

/* One of the outline's, or the blocks beside one that is shown alone. Or NULL. */
const DsGroup *ds_scene_find_group (const DsScene *scene, const char *key);

/* The box that gives the tensor, or else one that holds it. Or DS_NONE. */
guint ds_scene_find_tensor (const DsScene *scene, const DsTensor *tensor);

/* The ranks that reach between two heights, each with the gap below it. */
DsSpan ds_scene_find_ranks (const DsScene *scene, double top, double bottom);

/* The band without x's that is nearest to a height, with its distance. DS_NONE if all are placed. */
guint ds_scene_find_unplaced (const DsScene *scene, double y, double *distance);

/* Whether the links below a rank have both their ends. */
gboolean ds_scene_is_linked (const DsScene *scene, guint rank);

/* A link goes straight down from `top` to `bend`, and from there in an S to `bottom`. */
typedef struct
{
  double from_x, to_x;
  double top, bend, bottom;
  gboolean arrives; /* at a box, where an arrow follows */
} DsCourse;

DsCourse ds_link_get_course (const DsScene *scene, const DsLink *link);

/* A point of the S, for `t` from 0 to 1. */
void ds_course_get_point (DsCourse course, double t, double *x, double *y);

/* Whether the box stands for a place that is out of sight. */
gboolean ds_box_is_link (const DsBox *box);

/* How far the cards that are stacked under a repeat's box stick out. */
double ds_box_get_stack_height (const DsBox *box);

/* Such as "×80", for a box that has a stack. */
char *ds_box_format_count (const DsBox *box);

DsRect ds_box_get_line_area (const DsBox *box, guint line);
