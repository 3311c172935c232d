# The platform library, which draws the noise and keeps the curve inside a node apart. Its source is
# the same for every model: inst/platform-noisy.cpp, which also says how it reads the tables.

NOISY_FORMAT <- 1

# The library answers for these, and SimGrid refuses to have both.
CALLBACK_OPTIONS <- c("smpi/os", "smpi/or", "smpi/ois", "smpi/lat-factor", "smpi/bw-factor")

noisy_file <- function(folder, extension) file.path(folder, paste0("platform-noisy.", extension))

table_lines <- function(name, cells) {
  cells <- as.matrix(cells)
  rows <- apply(matrix(sprintf("%.12g", cells), nrow(cells)), 1, paste, collapse = " ")
  c(paste(name, nrow(cells), ncol(cells)), rows)
}

noise_table <- function(noise) {
  if (is.null(noise)) {
    return(rbind(c(0, rep(1, length(NOISE_PROBABILITIES)))))
  }
  cbind(noise$bands$from_bytes, noise_quantiles(noise, NOISE_PROBABILITIES))
}

path_lines <- function(name, solved, noise) {
  curves <- solved[c("send", "recv", "isend", "transfer")]
  noisy <- c("pingpong", "send", "recv", "isend")
  unlist(c(
    Map(table_lines, paste0(name, ".", names(curves)), curves),
    Map(table_lines, paste0(name, ".noise.", noisy), lapply(noisy, \(op) noise_table(noise[[op]])))
  ), use.names = FALSE)
}

# Only the ping-pong is measured inside a node. Sends and receives there cost what they do between
# nodes, as far as the one-way time has room, and vary as it does.
local_lines <- function(model) {
  local <- model
  local$curves$pingpong <- model$local$pingpong
  local$range_bytes[2] <- max(model$range_bytes, model$local$range_bytes)
  solved <- solve_smpi(local, nominal_link(local))
  solved$isend <- solved$send
  noise <- model$local$noise
  path_lines("local", solved, list(pingpong = noise, send = noise, recv = noise, isend = noise))
}

noisy_tables <- function(model) {
  link <- nominal_link(model)
  c(
    table_lines("format_version", NOISY_FORMAT),
    table_lines("nominal_link", rbind(c(link$latency_s, link$bandwidth_bytes_per_s))),
    table_lines("probabilities", rbind(NOISE_PROBABILITIES)),
    path_lines("network", solve_smpi(model, link), model$noise),
    if (!is.null(model$local)) local_lines(model)
  )
}

# Against the SimGrid whose smpirun is on the PATH, which a module may have put anywhere.
compile_library <- function(source, library) {
  smpirun <- Sys.which("smpirun")
  prefix <- if (nzchar(smpirun)) dirname(dirname(normalizePath(smpirun)))
  folders <- file.path(prefix, c("lib", "lib64"))
  write_atomically(library, function(draft) {
    words <- c(
      "-std=c++17", "-O1", "-shared", "-fPIC", sprintf("-I%s/include", prefix),
      normalizePath(source), "-o", draft, sprintf("-L%s", folders),
      sprintf("-Wl,-rpath,%s", folders), "-lsimgrid", "-ldl"
    )
    command <- paste(Sys.getenv("CXX", "c++"), paste(shQuote(words), collapse = " "), "2>&1")
    output <- suppressWarnings(system(paste(command, "|| exit 1"), intern = TRUE))
    if (!is.null(attr(output, "status"))) {
      refuse(
        "%s. It needs a C++ compiler and SimGrid's headers; the top of %s says how to build it",
        c(grep("error", output, value = TRUE), output)[1], source
      )
    }
  })
}

# `document` is the plain platform. Unless `is_asked`, this only keeps an earlier export up to date.
export_noisy <- function(model, document, path, is_asked) {
  if (!is_asked && !file.exists(noisy_file(path, "txt"))) {
    return(invisible())
  }
  if (is.null(model$noise)) {
    caution("this input has no single samples to take noise from: the library will draw none")
  }
  bare <- xml2::read_xml(as.character(document))
  options <- xml2::xml_find_all(bare, "/platform/config/prop")
  xml2::xml_remove(options[xml2::xml_attr(options, "id") %in% CALLBACK_OPTIONS])
  write_text(platform_lines(bare), noisy_file(path, "xml"))
  write_text(noisy_tables(model), noisy_file(path, "txt"))
  if (is_asked) {
    source <- system.file("platform-noisy.cpp", package = "smpizoo")
    write_text(readLines(source), noisy_file(path, "cpp"))
    compile_library(noisy_file(path, "cpp"), noisy_file(path, "so"))
  }
}

# SimGrid looks for a library without a slash among the system's.
noisy_smpirun_line <- function(line) {
  line <- sub("-platform platform.xml", "-platform ./platform.xml", line, fixed = TRUE)
  sub("/platform[.]xml -hostfile", "/platform-noisy.so -hostfile", line)
}
