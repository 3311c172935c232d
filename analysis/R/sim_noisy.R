# The platform library of `fit --noisy`. It is the runtime itself, which SimGrid then loads as a
# platform, so it gives the run that `simulate --noisy` gives.

noisy_file <- function(folder, extension) file.path(folder, paste0("platform-noisy.", extension))

# The runtime would ignore these if smpirun were given them; `simulate` makes way for them.
overridden_options <- function() {
  timing <- c("os", "or", "ois", "async-small-thresh", "send-is-detached-thresh")
  c(paste0("smpi/", c(timing, COLLECTIVE_OPTIONS)), SELECTOR_OPTION)
}

# Unless `is_asked`, this only keeps an earlier export in `folder` up to date.
export_noisy <- function(model, platform, path, is_asked, folder) {
  if (!is_asked && !file.exists(noisy_file(folder, "txt"))) {
    return(invisible())
  }
  if (!is_asked && !can_simulate()) {
    return(caution("%s keeps the earlier model, for want of SimGrid", noisy_file(folder, "so")))
  }
  if (is.null(model$noise)) {
    caution("this input has no single samples to take noise from: the library will draw none")
  }
  require_simgrid("--noisy")
  file.copy(simulated_part("runtime"), noisy_file(path, "so"), overwrite = TRUE)
  platform$mechanisms <- c(model_mechanisms(model), list(
    noise = noise_mechanism(model, 1),
    overridden = list(overridden = data.frame(option = overridden_options()))
  ))
  write_simgrid(runtime_view(platform, character()), path, stem = "platform-noisy")
}
