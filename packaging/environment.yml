# All that smpi-zoo needs to measure, fit and export, without root: docs/reference/install.md.
# conda-forge has no SimGrid, so this way gives no `validate` and no `simulate`.
name: smpi-zoo
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - make
  - mpich
  - gsl
  - libhwloc
  - libpcap
  - r-base >=4.1
  - r-data.table
  - r-ggplot2 >=3.4
  - r-jsonlite
  - r-optparse
  - r-processx
  - r-rmarkdown
  - r-xml2
  - r-yaml
  - pandoc
