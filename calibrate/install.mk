# Installing, uninstalling and the source tarball. The paths travel in the environment, unexpanded,
# so that spaces, quotes and dollars in them stay text.
PREFIX ?= /usr/local
DIST ?= smpi-zoo-$(VERSION).tar.gz

.PHONY: install install-measuring uninstall dist

unexport PREFIX DESTDIR DIST
install install-measuring uninstall: export INSTALL_PREFIX := $(value PREFIX)
install install-measuring uninstall: export INSTALL_DESTDIR := $(value DESTDIR)
dist: export DIST_FILE := $(value DIST)

install: all
install-measuring: measuring
install install-measuring:
	@calibrate/install/install install $(BUILD)

uninstall:
	@calibrate/install/install uninstall

dist:
	@calibrate/install/dist smpi-zoo-$(VERSION) "$$DIST_FILE"
