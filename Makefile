# make install [PREFIX=/usr/local] [DESTDIR=]    commands, headers, libraries and manuals
# make dist                                      the same, as a tarball that works wherever it is unpacked
PREFIX ?= /usr/local
CARGO ?= cargo
CARGO_TARGET_DIR ?= target

version := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
# Some shells leave the tilde of PREFIX=~/.local as it is.
prefix := $(if $(filter ~ ~/%,$(firstword $(PREFIX))),$(HOME)$(patsubst ~%,%,$(PREFIX)),$(PREFIX))
built := $(CARGO_TARGET_DIR)/release
release := symheap-$(version)-$(shell uname -m)-linux

.PHONY: all install dist

all:
	$(CARGO) build --release --locked --target-dir '$(CARGO_TARGET_DIR)'

install: all
	packaging/install '$(built)' $(version) '$(DESTDIR)$(prefix)'

dist: all
	rm -rf '$(built)/$(release)'
	packaging/install '$(built)' $(version) '$(built)/$(release)'
	tar -C '$(built)' --owner=0 --group=0 -czf '$(CARGO_TARGET_DIR)/$(release).tar.gz' $(release)
	rm -rf '$(built)/$(release)'
