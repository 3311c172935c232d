# SMPI_ZOO_SIMGRID4_ROOT names a tree with SimGrid 4, made as root by:
#   debootstrap --variant=minbase --include=libsimgrid-dev,libgsl-dev,gcc,g++,gfortran,make \
#     trixie TREE

TREE <- Sys.getenv("SMPI_ZOO_SIMGRID4_ROOT")

# Runs a shell script in the tree, with `folder` as its working directory.
in_tree <- function(folder, script) {
  enter <- paste(
    'mount -t proc proc "$1/proc" && mount --rbind /dev "$1/dev" &&',
    'mount -t tmpfs tmpfs "$1/tmp" && mount --bind "$2" "$1/mnt" &&',
    'exec chroot "$1" env -i PATH=/usr/bin sh -ec "cd /mnt; $3"'
  )
  words <- c("unshare", "--mount", "sh", "-c", enter, "enter", TREE, folder, script)
  succeed(run_program(words, timeout_s = 600))
}

skip_without_tree <- function() {
  testthat::skip_if_not(nzchar(TREE), "needs root, and a Debian 13 tree in SMPI_ZOO_SIMGRID4_ROOT")
}
