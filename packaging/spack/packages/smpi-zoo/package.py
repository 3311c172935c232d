from spack.package import *


class SmpiZoo(MakefilePackage):
    """Calibrates SimGrid's SMPI from measurements of a cluster, and predicts MPI programs."""

    # What `make dist` writes. In the sources, `spack dev-build` needs no tarball.
    url = "file:///smpi-zoo-0.2.0.tar.gz"
    manual_download = True

    license("GPL-3.0-or-later")

    version("0.2.0")

    variant("analysis", default=True, description="Fit, export, compare and report, with R")
    variant("simgrid", default=True, when="+analysis", description="Validate and simulate")
    variant("hwloc", default=True, description="Bind ranks near the NIC")
    variant("otf2", default=True, description="Read and write OTF2 traces")
    variant("pcap", default=True, description="Capture packets")

    depends_on("c", type="build")
    depends_on("gmake@4:", type="build")
    depends_on("bash@4.4:", type=("build", "run"))
    depends_on("mpi", type=("build", "link", "run"))
    depends_on("gsl")
    depends_on("hwloc@2.1:", when="+hwloc")
    depends_on("otf2@3:", when="+otf2")
    depends_on("libpcap", when="+pcap")

    with when("+analysis"):
        # Without X, it cannot write the figures' PNG.
        depends_on("r@4.1:+X", type=("build", "link", "run"))
        depends_on("r-ggplot2@3.4:", type=("build", "run"))
        for name in "data-table htmltools jsonlite knitr optparse processx rmarkdown xml2 yaml".split():
            depends_on(f"r-{name}", type=("build", "run"))
        depends_on("pandoc", type="run")

    with when("+simgrid"):
        depends_on("cxx", type="build")
        depends_on("simgrid@3.32:+smpi", type=("build", "link", "run"))
        depends_on("binutils", type=("build", "run"))

    # Left to itself, make would use whatever it finds on the machine.
    def settings(self):
        spec = self.spec
        return [
            f"MPICC={spec['mpi'].mpicc}",
            "MPIS=",
            "BUILD=build-spack",
            *(f"{name.upper()}=no" for name in ("hwloc", "otf2", "pcap") if spec.satisfies(f"~{name}")),
            f"SMPICC={spec['simgrid'].prefix.bin.smpicc if spec.satisfies('+simgrid') else 'none'}",
        ]

    @property
    def build_targets(self):
        return ["all" if self.spec.satisfies("+analysis") else "measuring", *self.settings()]

    @property
    def install_targets(self):
        target = "install" if self.spec.satisfies("+analysis") else "install-measuring"
        return [target, f"PREFIX={self.prefix}", *self.settings()]

    def test_doctor(self):
        """two ranks start, and measure"""
        Executable(self.prefix.bin.join("smpi-zoo"))("doctor")
