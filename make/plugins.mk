# make plugins   build the examples in plugins/ as build/plugins/NAME.so. They see only plugins/filterbench.h
PLUGINS := $(patsubst %.c,$(BUILD)/%.so,$(wildcard plugins/*.c))
PLUGIN_FAULTS := SOUND UNNAMED NEWER BUILT_IN_NAME ODD_NAME NO_LOOKUP SHARED_SETTING BAD_DEFAULT NO_WORDS NO_MEMORY \
	LOSES_KEYS
PLUGIN_CC = $(CC) -std=c99 -Wall -Wextra -Wno-missing-field-initializers -Iplugins -shared -fPIC $(CPPFLAGS) $(CFLAGS) \
	$(LDFLAGS)

.PHONY: plugins
plugins: $(PLUGINS)

$(BUILD)/plugins/libbloom.so: PLUGIN_LIBS := -lbloom

$(BUILD)/plugins/%.so: plugins/%.c plugins/filterbench.h
	@mkdir -p $(@D)
	$(Q)$(PLUGIN_CC) -o $@ $< $(PLUGIN_LIBS) -lm

$(BUILD)/plugins/faulty-%.so: tests/plugins/faulty.c plugins/filterbench.h
	@mkdir -p $(@D)
	$(Q)$(PLUGIN_CC) $(if $(filter UNNAMED,$*),-Dfilterbench_filter=misspelled,-DFAULT=$*) -o $@ $<

$(BUILD)/tests/plugins/test_plugins.run: $(PLUGINS) $(PLUGIN_FAULTS:%=$(BUILD)/plugins/faulty-%.so)
$(BUILD)/tests/harness/tune/test_tune.run: $(BUILD)/plugins/faulty-SHORT_DIGESTS.so
