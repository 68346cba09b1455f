# make plugins   build the examples in plugins/ as build/plugins/NAME.so. They see only plugins/filterbench.h
PLUGINS := $(patsubst %.c,$(BUILD)/%.so,$(wildcard plugins/*.c))

.PHONY: plugins
plugins: $(PLUGINS)

$(BUILD)/plugins/libbloom.so: PLUGIN_LIBS := -lbloom

$(BUILD)/plugins/%.so: plugins/%.c plugins/filterbench.h
	@mkdir -p $(@D)
	$(Q)$(CC) -std=c99 -Wall -Wextra -Iplugins $(CPPFLAGS) $(CFLAGS) -shared -fPIC $(LDFLAGS) -o $@ $< $(PLUGIN_LIBS) -lm

$(BUILD)/tests/plugins/test_plugins.run: $(PLUGINS)
