/* The user's choices of what to show. They are held by name, so they outlive a model. */
#pragma once

#include "outline.h"

typedef enum
{
  DS_VIEW_AT_A_GLANCE,
  DS_VIEW_ALL_CLOSED,
  DS_VIEW_ALL_OPEN,
} DsViewDepth;

typedef enum
{
  DS_VIEW_WHOLE,
  DS_VIEW_NEIGHBOURS,
  DS_VIEW_ANCESTORS,
  DS_VIEW_DESCENDANTS,
} DsViewPart;

typedef struct
{
  gboolean fold_shapes;
  DsViewDepth depth;
  GHashTable *groups;   /* keys of groups, to whether the user opened or closed them */
  GHashTable *steps;    /* keys of repeats that show one block, to its number */
  GHashTable *unfolded; /* names of tensors whose shape arithmetic is shown */
  gboolean unbundled;   /* alike inputs and outputs each have a box */
  DsViewPart part;
} DsView;

typedef enum
{
  DS_NODE_SHOWN,
  DS_NODE_FOLDED,
  DS_NODE_LEFT_OUT,
} DsNodeState;

DsView *ds_view_new (void);
DsView *ds_view_copy (const DsView *view);
void ds_view_free (DsView *view);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsView, ds_view_free)

/* Forgets the groups that the user opened or closed. */
void ds_view_set_depth (DsView *view, DsViewDepth depth);

/* Whether the group is open only because its parent is. */
gboolean ds_view_follows_parent (const DsView *view, const DsGroup *group);

gboolean ds_view_is_open (const DsView *view, const DsGroup *group);
void ds_view_set_open (DsView *view, const DsGroup *group, gboolean open);

/* The one block that a repeat shows, or DS_NONE if it shows all. */
guint ds_view_get_block (const DsView *view, const DsGroup *repeat);

/* Opens the repeat on that block, with as much open in it as in the block that was shown. */
void ds_view_show_block (DsView *view, const DsGroup *repeat, guint block);

/* Opens and unfolds whatever hides the node. */
void ds_view_uncover (DsView *view, const DsOutline *outline, const DsNode *node);

/* A state for each position. `centre` is the node that a part of the graph is taken around. */
DsNodeState *ds_view_list_states (const DsView *view, const DsOutline *outline, const DsNode *centre);
