# A tarball carries the reference in docs/reference. A clone makes it if Doxygen is installed, and
# otherwise goes without.
EXTRA_DIST += %D%/Doxyfile %D%/comments.awk %D%/generate
shipped_reference = $(wildcard $(srcdir)/docs/reference)
own_reference = $(if $(shipped_reference),,$(if $(shell command -v doxygen),reference))
reference = $(or $(shipped_reference),$(own_reference))
reference_made = $(own_reference:=/warnings)
reference_man3dir = $(DESTDIR)$(mandir)/man3
reference_htmldir = $(DESTDIR)$(htmldir)/reference

reference/warnings: $(wildcard $(srcdir)/include/rill.h $(srcdir)/include/rill/*.h) \
    %D%/Doxyfile %D%/comments.awk %D%/generate
	$(AM_V_GEN)$(srcdir)/%D%/generate $(srcdir)/include reference $(VERSION)

all-local: $(reference_made)

clean-local:
	rm -rf reference

dist-hook: $(reference_made)
	@$(if $(reference),:,echo 'make dist needs doxygen.' >&2; exit 1)
	$(if $(own_reference),$(MKDIR_P) '$(distdir)/docs/reference' && \
	    cp -R reference/html reference/man3 '$(distdir)/docs/reference')

.PHONY: install-reference uninstall-reference
install-reference: $(reference_made)
	@$(if $(reference),$(MKDIR_P) '$(reference_man3dir)' '$(reference_htmldir)' && \
	    $(INSTALL_DATA) $(reference)/man3/* '$(reference_man3dir)' && \
	    $(INSTALL_DATA) $(reference)/html/* '$(reference_htmldir)',echo 'skipped the reference: no doxygen')

uninstall-reference: $(reference_made)
	@$(if $(reference),ls $(reference)/man3 | sed 's|^|$(reference_man3dir)/|' | tr '\n' '\0' | xargs -0 rm -f)
	rm -rf '$(reference_htmldir)'
