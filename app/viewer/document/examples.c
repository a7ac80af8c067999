/* The example sizes of a document, and the sizes that its model accepts. Neither is an edit. */
#include "document/document-private.h"

const DsSizes *
ds_document_get_example (DsDocument *self)
{
  return self->example;
}

DsSizeSpace *
ds_document_get_size_space (DsDocument *self)
{
  return self->size_space;
}

static void
take_example (DsDocument *self, DsSizes *example)
{
  g_clear_pointer (&self->example, ds_sizes_free);
  self->example = example;
}

void
ds_document_set_example (DsDocument *self, const char *name, gint64 size)
{
  g_autoptr (DsSizeSpace) space = ds_size_space_new (self->analysis);
  g_autoptr (DsSizes) wishes = self->example ? ds_sizes_copy (self->example) : ds_sizes_new ();
  g_autoptr (DsSizes) around = NULL;

  ds_sizes_set (wishes, name, size);
  around = ds_size_space_find_nearest (space, wishes, name);
  take_example (self, ds_size_space_choose_example (space, around ? around : wishes));
  g_signal_emit_by_name (self, "sizes-changed");
}

static void
make_space (GTask *task, gpointer source, gpointer analysis, GCancellable *cancellable)
{
  g_task_return_pointer (task, ds_size_space_new_unpinned (analysis, cancellable),
                         (GDestroyNotify) ds_size_space_unref);
}

/* A task that was not cancelled has a document that still waits for it. */
static void
on_space_made (GObject *source, GAsyncResult *result, gpointer data)
{
  DsSizeSpace *space = g_task_propagate_pointer (G_TASK (result), NULL);
  DsDocument *self = data;

  if (space == NULL)
    return;
  g_clear_object (&self->making_space);
  g_clear_pointer (&self->size_space, ds_size_space_unref);
  self->size_space = space;
  g_signal_emit_by_name (self, "sizes-changed");
}

static void
stop_making_space (DsDocument *self)
{
  g_cancellable_cancel (self->making_space);
  g_clear_object (&self->making_space);
}

void
ds_document_forget_sizes (DsDocument *self)
{
  stop_making_space (self);
  g_clear_pointer (&self->size_space, ds_size_space_unref);
  take_example (self, NULL);
}

void
ds_document_renew_sizes (DsDocument *self, const DsSizes *first_example)
{
  g_autoptr (DsSizeSpace) space = ds_size_space_new (self->analysis);
  g_autoptr (GTask) task = NULL;

  take_example (self, ds_size_space_choose_example (space, self->example ? self->example : first_example));
  stop_making_space (self);
  self->making_space = g_cancellable_new ();
  task = g_task_new (NULL, self->making_space, on_space_made, self);
  g_task_set_task_data (task, ds_analysis_ref (self->analysis), (GDestroyNotify) ds_analysis_unref);
  g_task_run_in_thread (task, make_space);
}
