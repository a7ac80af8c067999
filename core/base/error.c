/* The library's error domain. */
#include "base/error.h"

typedef struct
{
  char *reason; /* NULL unless an edit is at fault */
  int edit;
} DsErrorPrivate;

static void
ds_error_private_init (DsErrorPrivate *blame)
{
  *blame = (DsErrorPrivate){ NULL, -1 };
}

static void
ds_error_private_copy (const DsErrorPrivate *from, DsErrorPrivate *to)
{
  *to = (DsErrorPrivate){ g_strdup (from->reason), from->edit };
}

static void
ds_error_private_clear (DsErrorPrivate *blame)
{
  g_free (blame->reason);
}

G_DEFINE_EXTENDED_ERROR (DsError, ds_error)

void
ds_error_blame_edit (GError *error, gint64 edit)
{
  if (error == NULL || error->domain != DS_ERROR)
    return;

  DsErrorPrivate *blame = ds_error_get_private (error);

  g_free (blame->reason);
  *blame = (DsErrorPrivate){ edit >= 0 ? g_strdup (error->message) : NULL, (int) edit };
}

const char *
ds_error_get_reason (const GError *error, int *edit)
{
  g_return_val_if_fail (error != NULL, NULL);

  const DsErrorPrivate *blame = error->domain == DS_ERROR ? ds_error_get_private (error) : NULL;

  if (edit != NULL)
    *edit = blame != NULL ? blame->edit : -1;
  return blame != NULL && blame->reason != NULL ? blame->reason : error->message;
}
