read_conf <- function(...) {
  path <- file.path(withr::local_tempdir(), "topology.conf")
  writeLines(c(...), path)
  read_slurm_topology(path)
}

TIDY <- c(
  "SwitchName=a Nodes=n[01-02]", "SwitchName=b Nodes=n03,n04", "SwitchName=top Switches=a,b"
)

test_that("lists of hosts expand as Slurm's do", {
  expect_identical(
    expand_hostlist("r[1-2]n[09-10,7]-ib,login", "here"),
    c(paste0(rep(c("r1n", "r2n"), each = 3), c("09", "10", "7"), "-ib"), "login")
  )
  expect_error(expand_hostlist("n[3-1]", "here"), "here: the range 3-1 runs backward")
  expect_error(expand_hostlist("n[1-3", "here"), "here: expected names")
  expect_error(expand_hostlist("a[1-9999]b[1-999999999]", "here"), "more than the limit")
})

test_that("a file as people type it, and as scontrol prints it, gives the tidy file's tree", {
  tree <- switch_tree(read_conf(TIDY))
  expect_identical(tree$hosts$name, sprintf("n%02d", 1:4))
  expect_identical(tree$hosts$leaf, c("a", "a", "b", "b"))
  expect_identical(tree, switch_tree(read_conf(
    "\ufeff# racks\r", "", "  switchname = a \\", "  NODES=\"n[01-02]\" # left\r",
    "SWITCHNAME=b\tnodes=n03, n04", "Switches=a,b SwitchName=top"
  )))
  expect_identical(tree, switch_tree(read_conf(
    "SwitchName=a Level=0 LinkSpeed=1 Nodes=n[01-02]",
    "SwitchName=b Level=0 LinkSpeed=1 Nodes=n[03-04]",
    "SwitchName=top Level=1 LinkSpeed=1 Nodes=n[01-04] Switches=a,b"
  )))
})

test_that("topology.yaml and blocks give the same tree, and what is ambiguous is named", {
  leaves <- function(switches) switch_tree(switches)$hosts[c("name", "leaf")]
  tree <- c(
    "- topology: ib", "  tree:", "    switches:", "      - switch: a", "        nodes: n[01-02]",
    "      - {switch: b, nodes: [n03, n04]}", "      - switch: top", "        children: a,b"
  )
  blocks <- c(
    "- topology: racks", "  block:", "    block_sizes: [2, 4]", "    blocks:", "      - block: a",
    "        nodes: n[01-02]", "      - block: b", "        nodes: n[03-04]", "      - block: c"
  )
  flat <- c("- topology: none", "  flat: true")
  expect_identical(read_conf("---", flat, tree), read_conf(TIDY))
  expect_identical(read_conf(blocks, tree, "  cluster_default: true"), read_conf(TIDY))
  expect_identical(leaves(read_conf(blocks)), leaves(read_conf(TIDY)))
  expect_error(read_conf(blocks, tree), "several topologies .racks.*ib.*cluster_default")
  expect_error(read_conf(flat), "topology none: it has neither")
  expect_error(read_conf(tree, "   x: [1"), "topology.conf is garbled: .*line")
  racks <- sprintf("BlockName=b%d Nodes=r%dn[1-2]", 1:4, 1:4)
  uplinks <- switch_tree(read_conf(racks, "BlockSizes=2,4"))$uplinks
  expect_length(uplinks_between(uplinks, "b1", "b2"), 2)
  expect_length(uplinks_between(uplinks, "b2", "b3"), 4)
  expect_error(read_conf(racks, "BlockSizes=2,5"), "must be a multiple")
})

test_that("a faulty file gets its name, the line and the cause", {
  faults <- c(
    "SwitchName=c Switches=top,z" = "switch c names the unknown child switch z",
    "SwitchName=c Switches=top,c" = "switch c lies on a cycle: c > c",
    "Nodes=n05" = "n05 is under no switch",
    "SwitchName=c Nodes=n[01-05] Switches=top" = "switch c lists the node n05, which is under no",
    "SwitchName=a Nodes=n05" = "switch a is defined twice",
    "SwitchName=c Nodes=n05 LinkSpeed=fast" = "LinkSpeed takes a number",
    "BlockName=c Nodes=n05" = "expected SwitchName="
  )
  for (line in names(faults)) {
    expect_error(read_conf("# racks", TIDY, line), paste("topology.conf:5:", faults[[line]]))
  }
  expect_error(
    read_conf("SwitchName=t Switches=x", "SwitchName=x Switches=y", "SwitchName=y Switches=x"),
    "topology.conf:2: switch x lies on a cycle: x > y > x"
  )
  expect_error(read_conf("# nothing"), "names no switch")
})

test_that("spines side by side add up, and separate leaves are joined with a finding", {
  spines <- sprintf("SwitchName=s%d Switches=a,b LinkSpeed=50", 1:3)
  expect_identical(switch_tree(read_conf(TIDY[1:2], spines))$uplinks$speed, c(150, 150))
  apart <- switch_tree(read_conf(TIDY[1:2]))
  expect_identical(finding_codes(apart$findings), "separate_fabrics")
  expect_length(uplinks_between(apart$uplinks, "a", "b"), 2)
})

test_that("hosts that are farther than a third show a hop, and scatter does not", {
  hop <- function(...) find_hop(data.frame(host = c("b", "c", "d"), one_way_s = c(...)), "a")
  expect_equal(hop(3, 2, 3.2), list(first_switch = c("a", "c"), latency_s = 1.1))
  expect_null(hop(2, 2.1, 2.1))
  expect_null(hop(2, 2.4, 2.8))
})
