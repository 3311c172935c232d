/* `smpirun -platform NAME.so` loads the runtime as a platform. It then takes its hosts and links
 * from NAME.xml, its parameters from NAME.txt, and its seed from $SMPI_ZOO_SEED. */
#include "common/fail.h"
#include "kernel/kernel.h"
#include "network/noise.h"

#include <dlfcn.h>
#include <simgrid/engine.h>
#include <stdlib.h>
#include <string.h>

static char *file_beside(const char *library, const char *extension) {
  const char *dot = strrchr(library, '.');
  return sz_format("%.*s.%s", (int)(dot ? dot - library : 0), library, extension);
}

void load_platform(const void *engine) {
  (void)engine;
  Dl_info place;
  dladdr(file_beside, &place);
  /* Programs must find the calls that SimGrid lacks, and SimGrid must never unload us. */
  dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL | RTLD_NODELETE);
  char *library = realpath(place.dli_fname, NULL);
  char *parameters = file_beside(library, "txt"), *topology = file_beside(library, "xml");
  sz_parameters_read(parameters);
  const struct sz_options *options = &sz_parameters->overridden;
  for (int i = 0; i < options->count; i++)
    if (sz_kernel_is_set(options->rows[i].option))
      sz_fail("this platform would ignore --cfg=%s; `smpi-zoo simulate --noisy` takes it",
              options->rows[i].option);
  sz_noise_choose(getenv("SMPI_ZOO_SEED"));
  simgrid_load_platform(topology);
  free(library);
  free(parameters);
  free(topology);
}
