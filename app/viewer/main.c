/* The entry point of the window. */
#include "application.h"

#include "language.h"

int
main (int argc, char **argv)
{
  g_autoptr (DsApplication) application = NULL;
  int status;

  ds_language_init ();
  application = ds_application_new ();
  status = g_application_run (G_APPLICATION (application), argc, argv);
  return status != 0 ? status : ds_application_get_status (application);
}
