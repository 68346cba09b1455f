# make fuzz     run each libFuzzer target in tests/fuzz/ for FUZZ_SECONDS. FUZZ="keyfile trace" runs some; -j2 runs two
#               at once. Corpora, logs and findings stay in $(BUILD)/fuzz/
FUZZ ?= $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_SECONDS ?= 600
FUZZ_CFLAGS := -O1 -g1 -fsanitize=fuzzer-no-link,address,undefined,float-cast-overflow -fno-sanitize-recover=all

.PHONY: fuzz

fuzz:
	@scripts/setup.sh build fuzz
	@$(MAKE) BUILD=$(BUILD)/fuzz CC=clang CFLAGS="$(FUZZ_CFLAGS)" KERNEL_CFLAGS=-O0 $(FUZZ:%=fuzz-run/%)

$(BUILD)/fuzz_%: $(BUILD)/tests/fuzz/fuzz_%.o $(BUILD)/libfilterbench.a
	$(Q)$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LDLIBS)

fuzz_seeds = $(if $(filter scenario,$(1)),scenarios,tests/fuzz/seeds/$(1))

fuzz-run/%: $(BUILD)/fuzz_%
	@mkdir -p $(BUILD)/corpus/$*
	@$< -max_total_time=$(FUZZ_SECONDS) -timeout=20 -max_len=4096 -artifact_prefix=$(BUILD)/$*- \
		$(BUILD)/corpus/$* $(call fuzz_seeds,$*) >$(BUILD)/$*.log 2>&1 || { tail -n 60 $(BUILD)/$*.log; exit 1; }
	@echo "$*: no finding. $$(tail -n 1 $(BUILD)/$*.log)"

-include $(wildcard $(BUILD)/tests/fuzz/*.d)
