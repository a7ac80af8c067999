/* dimscope-layout: reads one graph in DOT, and writes the x of each of its nodes as a native double. */
#include <gvc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum
{
  LONGEST_LIFE = 60, /* seconds, in case the window is gone and cannot end this process */
};

static void
set_option (Agraph_t *graph, const char *name, const char *value)
{
  agattr (graph, AGRAPH, (char *) name, (char *) value);
}

int
main (int argc, char **argv)
{
  alarm (LONGEST_LIFE);

  GVC_t *context = gvContext ();
  Agraph_t *graph = agread (stdin, NULL);
  if (graph == NULL)
    return EXIT_FAILURE;

  if (argc > 1 && strcmp (argv[1], "--quick") == 0)
    {
      set_option (graph, "nslimit", "1");
      set_option (graph, "mclimit", "0.1");
    }
  if (gvLayout (context, graph, "dot") != 0)
    return EXIT_FAILURE;

  for (Agnode_t *node = agfstnode (graph); node != NULL; node = agnxtnode (graph, node))
    if (fwrite (&ND_coord (node).x, sizeof (double), 1, stdout) != 1)
      return EXIT_FAILURE;

  /* Skips the clean-up, which is slow and in which graphviz leaks. */
  _exit (fflush (stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}
